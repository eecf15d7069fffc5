# TOSCA 2.0, 9.4 and 9.6: a refinement narrows the type, keeps `required` and `value`, and adds to the validation.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Port: { derived_from: integer }
node_types:
  Base:
    properties:
      narrowed: { type: integer }
      retyped: { type: integer }
      needed: { type: string }
      fixed: { type: string, value: a }
      small: { type: integer, validation: { $less_than: [ $value, 10 ] } }
      names: { type: list, entry_schema: string }
    attributes:
      load: { type: float }
  Derived:
    derived_from: Base
    properties:
      narrowed: { type: Port }
      retyped: { type: string }
      #                ^^^^^^ error: invalid-refinement
      needed: { required: false }
      #                   ^^^^^ error: invalid-refinement
      fixed: { value: b }
     #^^^^^ error: fixed-value
      small: { validation: { $greater_than: [ $value, 0 ] }, default: 11 }
      #                                                               ^^ error: validation-failed
      names: { entry_schema: integer }
      #                      ^^^^^^^ error: invalid-refinement
    attributes:
      load: { type: string }
      #             ^^^^^^ error: invalid-refinement
