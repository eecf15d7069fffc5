# TOSCA 2.0, 6.9.2 and 10.2.1.1: a given value wins over a file, and a file over a default. The rest stay open.
options: --inputs values.yaml --input given=3 --defer deferred
input: text=007 agent
output: defaulted = 1
output: filed = 2
output: given = 3
output: text = "007 agent"
output: nested = 443
expect: /outputs/open/expr/args = [{"input": "open"}, {"literal": 2}]
expect: /outputs/deferred/expr = {"input": "deferred"}
-- values.yaml --
filed: 2
given: 2
ports: { web: [ 80, 443 ] }
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Any: {}
service_template:
  inputs:
    defaulted: { type: integer, default: 1 }
    filed: { type: integer, default: 1 }
    given: { type: integer, default: 1 }
    deferred: { type: integer, default: 1 }
    open: { type: integer }
    text: { type: string }
    ports: { type: map, entry_schema: { type: list, entry_schema: integer } }
  node_templates:
    any: { type: Any }
  outputs:
    defaulted: { value: { $get_input: defaulted } }
    filed: { value: { $get_input: [ filed ] } }
    given: { value: { $get_input: given } }
    deferred: { value: { $get_input: deferred } }
    open: { value: { $sum: [ { $get_input: open }, { $product: [ 1, 2 ] } ] } }
    text: { value: { $get_input: text } }
    nested: { value: { $get_input: [ ports, web, 1 ] } }
