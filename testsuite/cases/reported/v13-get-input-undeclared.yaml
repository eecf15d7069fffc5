# get_input must name an input declared in the topology template (1.3 4.4.1).
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Oven:
    derived_from: tosca.nodes.Root
    properties:
      heat:
        type: integer
topology_template:
  inputs:
    degrees:
      type: integer
      default: 180
  node_templates:
    oven:
      type: Oven
      properties:
        heat: { get_input: degree }
        #                  ^^^^^^ error: unknown-input
