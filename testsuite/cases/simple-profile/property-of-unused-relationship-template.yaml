# Simple Profile 1.3, 4.4.2: `get_property` reads a relationship template, whether or not a requirement uses it.
output: width = 12
output: bend = 90
absent: /outputs/label/value
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
relationship_types:
  Duct:
    properties:
      width: { type: integer }
      bends: { type: list, entry_schema: integer, default: [ 45, 90 ] }
      label: { type: string, required: false }
topology_template:
  inputs:
    width: { type: integer, default: 12 }
  node_templates:
    vm: { type: Compute }
  relationship_templates:
    duct: { type: Duct, properties: { width: { get_input: width } } }
  outputs:
    width: { value: { get_property: [ duct, width ] } }
    bend: { value: { get_property: [ duct, bends, 1 ] } }
    label: { value: { get_property: [ duct, label ] } }
