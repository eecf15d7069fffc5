# TOSCA 2.0, 9.1.1.5, 9.1.2.1 and 9.1.2.3: bytes, timestamps and versions each have a grammar.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  All:
    properties:
      a: { type: bytes, default: "not base64!" }
      #                          ^^^^^^^^^^^^^ error: invalid-literal
      b: { type: timestamp, default: "2023-02-29" }
      #                              ^^^^^^^^^^^^ error: invalid-literal
      c: { type: timestamp, default: "2024-01-01T25:00:00Z" }
      #                              ^^^^^^^^^^^^^^^^^^^^^^ error: invalid-literal
      d: { type: version, default: "1.x" }
      #                            ^^^^^ error: invalid-literal
      e: { type: string, validation: { $matches: [ $value, "(" ] } }
      #                                                    ^^^ error: invalid-literal
