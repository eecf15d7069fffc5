# TOSCA 2.0, 14.2: a value that differs by instance is checked for each, and reported once.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Slot:
    properties:
      at: { type: integer, validation: { $less_than: [ $value, 2 ] } }
      name: { type: string }
service_template:
  inputs:
    names: { type: list, entry_schema: string, default: [ a, b ] }
  node_templates:
    slot:
      type: Slot
      count: 4
      properties:
        at: $node_index
        #   ^^^^^^^^^^^ error: validation-failed
        name: { $get_input: [ names, $node_index ] }
        #                            ^^^^^^^^^^^ error: invalid-path
