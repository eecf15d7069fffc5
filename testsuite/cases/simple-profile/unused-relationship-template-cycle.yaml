# A property of a relationship template cannot need itself.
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
    duct: { type: Duct, properties: { width: { get_property: [ duct, width ] } } }
    #                                        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: value-cycle
  outputs:
    width: { value: { get_property: [ duct, width ] } }
