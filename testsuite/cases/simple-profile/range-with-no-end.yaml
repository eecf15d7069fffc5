# Simple Profile 1.3, 3.3.3 and 3.6.3: a range with no end lies only within bounds that have none.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Gate:
    properties:
      a: { type: range, constraints: [ in_range: [ 1, 9 ] ], default: [ 2, UNBOUNDED ] }
      #                                                               ^^^^^^^^^^^^^^^^ error: validation-failed
      b: { type: range, constraints: [ in_range: [ 1, UNBOUNDED ] ], default: [ 2, UNBOUNDED ] }
      c: { type: range, constraints: [ in_range: [ 1, 9 ] ], default: [ 1, 9 ] }
      d: { type: range, default: [ 3, 2 ] }
      #                               ^ error: invalid-literal
      e: { type: range, default: [ 3 ] }
      #                          ^^^^^ error: invalid-literal
