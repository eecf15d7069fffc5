# TOSCA 2.0, 10.4: a call of a declared function, or of an unknown one, is left to the orchestrator.
expect: /outputs/root = {"type": "float", "expr": {"function": "sqrt", "args": [{"literal": 4}]}}
expect: /outputs/text/type = "string"
expect: /outputs/unknown/expr/function = "lookup"
-- main.yaml --
tosca_definitions_version: tosca_2_0
functions:
  sqrt:
    signatures:
    - { arguments: [ integer ], result: float }
    - { arguments: [ string ], result: string }
  greatest:
    signatures:
    - { arguments: [ integer ], variadic: true, result: integer }
node_types:
  Any: {}
service_template:
  node_templates:
    any: { type: Any }
  outputs:
    root: { value: { $sqrt: [ { $sum: [ 2, 2 ] } ] } }
    text: { value: { $sqrt: [ four ] } }
    most: { type: integer, value: { $greatest: [ 1, 2, 3 ] } }
    unknown: { value: { $lookup: [ a ] } }
    #                   ^^^^^^^ warning: unknown-function
