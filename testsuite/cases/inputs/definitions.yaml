# TOSCA 2.0, 6.9.2, 6.9.5 and 9.8: a parameter's type is optional, and its default and value fit the type that it has.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Any: {}
service_template:
  inputs:
    untyped: { default: 3 }
    unfit: { type: integer, default: three }
    #                                ^^^^^ error: type-mismatch
    invalid: { type: integer, default: 3, validation: { $less_than: [ $value, 3 ] } }
    #                                  ^ error: validation-failed
  node_templates:
    any: { type: Any }
  outputs:
    echo: { type: integer, value: { $get_input: untyped } }
