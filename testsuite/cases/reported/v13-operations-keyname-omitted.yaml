# With neither operations nor notifications present, names under an interface are operations: deprecated but allowed
# (1.3 3.6.20.3).
-- light.sh --
#!/bin/sh
exit 0
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Lamp:
    derived_from: tosca.nodes.Root
    interfaces:
      Standard:
        type: tosca.interfaces.node.lifecycle.Standard
        start: light.sh
topology_template:
  node_templates:
    lamp:
      type: Lamp
