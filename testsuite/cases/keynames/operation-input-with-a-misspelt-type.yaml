# A slip in a type's name does not turn a definition into a value.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_2
topology_template:
  node_templates:
    oven:
      type: tosca.nodes.Root
      interfaces:
        Standard:
          create:
            inputs:
              minutes: { type: intger, value: 40 }
              #                ^^^^^^ error: unknown-type
