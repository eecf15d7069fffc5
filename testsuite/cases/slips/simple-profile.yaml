# Simple Profile only warns of an unknown key, so the note says where it is known.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    machine:
      type: tosca.nodes.Compute
      outputs: {}
     #^^^^^^^ warning: unknown-keyname "a keyname of a service template, further out"
