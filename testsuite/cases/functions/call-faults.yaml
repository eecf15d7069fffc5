# TOSCA 2.0, 10.1 and 10.2: arguments and results are typed, and some functions need a context.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Box:
    attributes: { label: { type: string } }
service_template:
  node_templates:
    box: { type: Box }
  outputs:
    few: { value: { $xor: [ true ] } }
    #             ^^^^^^^^^^^^^^^^^^ error: invalid-call
    many: { value: { $length: [ a, b ] } }
    #              ^^^^^^^^^^^^^^^^^^^^^ error: invalid-call
    text: { value: { $sum: [ 1, a ] } }
    #                           ^ error: type-mismatch
    logic: { value: { $and: [ true, 1 ] } }
    #                               ^ error: type-mismatch
    apples: { value: { $less_than: [ 1, a ] } }
    #                                   ^ error: type-mismatch
    joined: { value: { $join: [ [ a, true ] ] } }
    #                                ^^^^ error: type-mismatch
    result: { type: integer, value: { $concat: [ a, b ] } }
    #                               ^^^^^^^^^^^^^^^^^^^^^ error: type-mismatch
    fraction: { type: integer, value: { $quotient: [ 4, 2 ] } }
    #                                 ^^^^^^^^^^^^^^^^^^^^^^^ error: type-mismatch
    later: { type: integer, value: { $get_attribute: [ box, label ] } }
    #                              ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: type-mismatch
    outside: { value: $value }
    #                 ^^^^^^ error: invalid-call
    index: { value: $relationship_index }
    #               ^^^^^^^^^^^^^^^^^^^ error: invalid-call
    malformed: { value: { $concat: [ a ], other: b } }
    #                     ^^^^^^^ error: invalid-call
    zero: { value: { $quotient: [ 1, 0 ] } }
    #              ^^^^^^^^^^^^^^^^^^^^^^^ error: evaluation-failed
    beyond: { value: { $token: [ "a:b", ":", 2 ] } }
    #                ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: evaluation-failed
    overflow: { value: { $sum: [ 9223372036854775807, 1 ] } }
    #                  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: evaluation-failed
