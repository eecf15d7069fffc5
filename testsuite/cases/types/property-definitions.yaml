# TOSCA 2.0, 9.3 and 9.4: what a property definition may hold.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Shop:
    properties:
      unknown: { type: strng }
      #                ^^^^^ error: unknown-type
      unfit: { type: integer, default: many }
      #                                ^^^^ error: type-mismatch
      entries: { type: string, entry_schema: string }
      #                        ^^^^^^^^^^^^ error: ineffective-keyname
      keys: { type: list, entry_schema: string, key_schema: string }
      #                                         ^^^^^^^^^^ error: ineffective-keyname
      abstract: { type: scalar }
      #                 ^^^^^^ error: invalid-definition
      flag: { type: string, required: maybe }
      #                               ^^^^^ error: wrong-shape
