# Simple Profile 1.3, 3.6.3.3: a constraint with no operator is `equal`, and `length` counts the entries of a list or map.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    fine: { type: integer, default: 3, constraints: [ 3 ] }
    other: { type: integer, default: 4, constraints: [ 3 ] }
    # error: validation-failed
    pair: { type: map, entry_schema: integer, default: { a: 1, b: 2 }, constraints: [ length: 2 ] }
    single: { type: list, entry_schema: integer, default: [ 1 ], constraints: [ length: 2 ] }
    # error: validation-failed
  node_templates:
    pot: { type: tosca.nodes.Root }
