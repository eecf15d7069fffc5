# TOSCA 2.0, 10.4: optional arguments, a namespaced function, and a suffix that keeps two keys apart.
expect: /outputs/short/expr/args = [{"literal": "a"}]
expect: /outputs/long/expr/args = [{"literal": "a"}, {"literal": 4}]
expect: /outputs/keyed/expr/call = "map"
-- text.yaml --
tosca_definitions_version: tosca_2_0
functions:
  pad:
    signatures:
    - { arguments: [ string ], optional_arguments: [ integer ], result: string }
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- { url: text.yaml, namespace: text }
functions:
  key:
    signatures:
    - { result: string }
node_types:
  Any: {}
service_template:
  node_templates:
    any: { type: Any }
  outputs:
    short: { value: { $text:pad: [ a ] } }
    long: { value: { $text:pad: [ a, 4 ] } }
    keyed:
      type: map
      entry_schema: integer
      value:
        { $key$1: [] }: 1
        { $key$2: [] }: 2
