# TOSCA 2.0, 9.2, 9.3, 9.4 and 9.6: a schema is narrowed at any depth, and its validations add up.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Code: { derived_from: string }
  Grid: { derived_from: list, entry_schema: { type: list, entry_schema: string } }
  CodeGrid: { derived_from: Grid, entry_schema: { type: list, entry_schema: Code } }
  Table: { derived_from: Grid, entry_schema: { type: list, entry_schema: integer } }
  #                                                                      ^^^^^^^ error: invalid-refinement
  Index: { derived_from: map, key_schema: Code, entry_schema: string }
  Loose: { derived_from: Index, key_schema: string }
  #                                         ^^^^^^ error: invalid-refinement
  Heats: { derived_from: list, entry_schema: { type: integer, validation: { $greater_than: [ $value, 0 ] } } }
  Mild: { derived_from: Heats, entry_schema: { type: integer, validation: { $less_than: [ $value, 9 ] } } }
node_types:
  Kiln:
    properties:
      fine: { type: Mild, default: [ 1, 8 ] }
      cold: { type: Mild, default: [ 0 ] }
      #                              ^ error: validation-failed
      hot: { type: Mild, default: [ 9 ] }
      #                             ^ error: validation-failed
      other: { type: Heats, entry_schema: string }
      #                                   ^^^^^^ error: invalid-refinement
      marks: { type: map, entry_schema: string, key_schema: { type: string, validation: { $has_prefix: [ $value, a ] } } }
    attributes:
      log: { type: list, entry_schema: string }
  Oven:
    derived_from: Kiln
    properties:
      marks:
        key_schema: { type: string, validation: { $has_suffix: [ $value, z ] } }
        default:
          az: fine
          bz: first
         #^^ error: validation-failed
          ab: last
         #^^ error: validation-failed
    attributes:
      log: { entry_schema: integer }
      #                    ^^^^^^^ error: invalid-refinement
