# Simple Profile 1.3, 3.6.10.3: `status` is one of four words.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Pot:
    derived_from: tosca.nodes.Root
    properties:
      size: { type: integer, status: experimental }
      lid: { type: boolean, status: chipped }
      # error: nonstandard-definition
