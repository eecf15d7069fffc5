# A property is required unless it says otherwise, also when inherited, and this node gives pitch no value (1.3
# 3.6.10.5).
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Pipe:
    derived_from: tosca.nodes.Root
    properties:
      pitch:
        type: integer
  ReedPipe:
    derived_from: Pipe
topology_template:
  node_templates:
    reed: { type: ReedPipe }
   #^^^^ error: missing-property
