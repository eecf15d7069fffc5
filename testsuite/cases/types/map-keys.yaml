# TOSCA 2.0, 9.1.3.2 and 9.3: keys are strings, or of a type that derives from string.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Name: { derived_from: string }
  ByName: { derived_from: map, key_schema: Name, entry_schema: integer }
  ByNumber: { derived_from: map, key_schema: integer, entry_schema: integer }
  #                                          ^^^^^^^ error: nonstandard-definition
