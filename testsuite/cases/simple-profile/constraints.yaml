# Simple Profile 1.3, 3.6.3: each constraint, with a value that meets it and one that does not.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Limits:
    properties:
      a: { type: list, entry_schema: { type: integer, constraints: [ equal: 1 ] }, default: [ 1, 2 ] }
      #                                                                                          ^ error: validation-failed
      b: { type: list, entry_schema: { type: integer, constraints: [ greater_than: 1 ] }, default: [ 2, 1 ] }
      #                                                                                                 ^ error: validation-failed
      c: { type: list, entry_schema: { type: float, constraints: [ greater_or_equal: 1 ] }, default: [ 1, 0.5 ] }
      #                                                                                                   ^^^ error: validation-failed
      d: { type: list, entry_schema: { type: integer, constraints: [ less_than: 1 ] }, default: [ 0, 1 ] }
      #                                                                                              ^ error: validation-failed
      e: { type: list, entry_schema: { type: version, constraints: [ less_or_equal: 1.9 ] }, default: [ 1.9, 1.10 ] }
      #                                                                                                      ^^^^ error: validation-failed
      f: { type: list, entry_schema: { type: integer, constraints: [ in_range: [ 1, 3 ] ] }, default: [ 3, 4 ] }
      #                                                                                                    ^ error: validation-failed
      g: { type: list, entry_schema: { type: string, constraints: [ valid_values: [ x ] ] }, default: [ x, z ] }
      #                                                                                                    ^ error: validation-failed
      h: { type: list, entry_schema: { type: string, constraints: [ length: 2 ] }, default: [ ab, a ] }
      #                                                                                           ^ error: validation-failed
      i: { type: list, entry_schema: { type: string, constraints: [ min_length: 2 ] }, default: [ ab, a ] }
      #                                                                                               ^ error: validation-failed
      j: { type: list, entry_schema: { type: string, constraints: [ max_length: 1 ] }, default: [ a, ab ] }
      #                                                                                              ^^ error: validation-failed
      k: { type: list, entry_schema: { type: string, constraints: [ pattern: "a+" ] }, default: [ aa, ab ] }
      #                                                                                               ^^ error: validation-failed
      l: { type: scalar-unit.time, constraints: [ less_than: 1 m ], default: 61 s }
      #                                                                      ^^^^ error: validation-failed
      m: { type: range, constraints: [ in_range: [ 1, 10 ] ], default: [ 2, 11 ] }
      #                                                                ^^^^^^^^^ error: validation-failed
      n: { type: integer, constraints: [ in_range: [ 1, UNBOUNDED ] ], default: 99 }
      o: { type: integer, constraints: [ greater_than: many ] }
      #                                                ^^^^ error: type-mismatch
