# TOSCA 2.0, 10.2: each function takes operands of certain types, and two collections have one type of entry.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Size: { derived_from: scalar, data_type: integer, units: { B: 1 } }
node_types:
  Box:
    properties:
      size: { type: Size, default: 7 B }
      count: { type: integer, default: 3 }
      sides: { type: list, entry_schema: integer, default: [ 1, 2 ] }
      marks: { type: map, entry_schema: integer, default: { a: 1 } }
      seal: { type: bytes, default: YWJj }
      packed: { type: timestamp, default: "2030-01-01T00:00:00-00:00" }
      model: { type: version, default: 1.0.0.red }
service_template:
  node_templates:
    box: { type: Box }
  outputs:
    a: { value: { $length: [ 5 ] } }
    #                        ^ error: type-mismatch
    b: { value: { $less_than: [ true, false ] } }
    #                           ^^^^ error: type-mismatch
    c: { value: { $concat: [ [ 1 ], [ x ] ] } }
    #                                 ^ error: type-mismatch
    d: { value: { $union: [ [ 1 ], [ x ] ] } }
    #                                ^ error: type-mismatch
    e: { value: { $has_entry: [ $get_property: [ box, sides ], x ] } }
    #                                                          ^ error: type-mismatch
    f: { value: { $has_key: [ $get_property: [ box, sides ], 0 ] } }
    #                         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: type-mismatch
    g: { value: { $has_key: [ $get_property: [ box, marks ], 0 ] } }
    #                                                        ^ error: type-mismatch
    h: { value: { $has_prefix: [ xy, [ x ] ] } }
    #                                ^^^^^ error: type-mismatch
    i: { value: { $valid_values: [ 1, 1 ] } }
    #                                 ^ error: type-mismatch
    j: { value: { $matches: [ 1, x ] } }
    #                         ^ error: type-mismatch
    k: { value: { $join: [ [ x ], 1 ] } }
    #                             ^ error: type-mismatch
    l: { value: { $remainder: [ 7.5, 2 ] } }
    #                           ^^^ error: type-mismatch
    m: { value: { $get_property: [ box, sides, -1 ] } }
    #                                          ^^ error: invalid-path
    n: { value: { $available_allocation: [ box, count ] } }
    #                                           ^^^^^ warning: nonstandard-value "capability"
