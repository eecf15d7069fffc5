# Simple Profile 1.3, 3.1.3.1, 3.7.2.4 and 3.7.3.3: types, templates and members have unique names.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Kiln: { derived_from: tosca.nodes.Root }
  Kiln: { derived_from: tosca.nodes.Root }
 #^^^^ error: duplicate-key
  Pot:
    derived_from: tosca.nodes.Root
    capabilities:
      top: tosca.capabilities.Node
      top: tosca.capabilities.Node
     #^^^ error: duplicate-key
    requirements:
      - shelf: tosca.capabilities.Node
      - shelf: tosca.capabilities.Node
      # ^^^^^ error: duplicate-definition
topology_template:
  node_templates:
    kiln: { type: Kiln }
    kiln: { type: Kiln }
   #^^^^ error: duplicate-key
