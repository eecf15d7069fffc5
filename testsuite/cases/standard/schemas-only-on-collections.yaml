# TOSCA 2.0, 9.2, 9.3 and 9.6: only a map has a key schema, and only a list or a map has an entry schema.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Marks: { derived_from: map, key_schema: string, entry_schema: string }
  Word: { derived_from: string, entry_schema: string }
  #                             ^^^^^^^^^^^^ error: ineffective-keyname
  Words: { derived_from: list, entry_schema: string, key_schema: string }
  #                                                  ^^^^^^^^^^ error: ineffective-keyname
  Rows: { derived_from: list, entry_schema: { type: string, entry_schema: string } }
  #                                                         ^^^^^^^^^^^^ error: ineffective-keyname
node_types:
  Kiln:
    attributes:
      heat: { type: integer, entry_schema: string }
      #                      ^^^^^^^^^^^^ error: ineffective-keyname
