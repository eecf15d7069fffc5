# TOSCA 2.0, 9.8: a given value is checked as a default is, and an open input has a type too.
options: --inputs values.yaml --input size=big
-- values.yaml --
# error: type-mismatch
port: 70000
#     ^^^^^ error: validation-failed
colour: red
#< error: unknown-input
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Any: {}
service_template:
  inputs:
    size: { type: integer }
    port: { type: integer, validation: { $less_than: [ $value, 65536 ] } }
    name: { type: string }
  node_templates:
    any: { type: Any }
  outputs:
    number: { type: integer, value: { $get_input: name } }
    #                               ^^^^^^^^^^^^^^^^^^^^ error: type-mismatch
