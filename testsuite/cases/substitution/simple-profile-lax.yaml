# Packages of Simple Profile map requirements that their node type does not declare.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ types.yaml ]
topology_template:
  node_templates:
    web: { type: tosca.nodes.WebServer }
  substitution_mappings:
    node_type: Site
    properties: { flavour: small }
    requirements:
      uplink: [ web, host ]
     #^^^^^^ warning: nonstandard-definition
      dependency: []
-- types.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Site:
    derived_from: tosca.nodes.Root
    properties:
      flavour: { type: string }
      cpus: { type: integer, default: 2 }
    attributes:
      ip: { type: string }
