# TOSCA 2.0, 9.1.1: no value is converted to another type, but an integer to a float.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  All:
    properties:
      a: { type: string, default: 0.1 }
      #                           ^^^ error: type-mismatch
      b: { type: integer, default: "8" }
      #                            ^^^ error: type-mismatch
      c: { type: integer, default: 1.5 }
      #                            ^^^ error: type-mismatch
      d: { type: boolean, default: 1 }
      #                            ^ error: type-mismatch
      e: { type: boolean, default: "true" }
      #                            ^^^^^^ error: type-mismatch
      f: { type: boolean, default: True }
      #                            ^^^^ warning: nonstandard-boolean
      g: { type: nil, default: 0 }
      #                        ^ error: type-mismatch
      h: { type: string, default: [ a ] }
      #                           ^^^^^ error: type-mismatch
      i: { type: list, entry_schema: string, default: { a: b } }
      #                                               ^^^^^^^^ error: type-mismatch
      j: { type: map, entry_schema: string, default: [ a ] }
      #                                              ^^^^^ error: type-mismatch
