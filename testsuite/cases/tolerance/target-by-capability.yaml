# Tolerated in 1.x: a target with the capability, but not the node type, that a normative requirement names.
targets: web.host = pod
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Pod:
    derived_from: tosca.nodes.Root
    capabilities: { host: tosca.capabilities.Compute }
topology_template:
  node_templates:
    pod: { type: Pod }
    web: { type: WebServer, requirements: [ host: pod ] }
    #                                             ^^^ warning: nonstandard-target
