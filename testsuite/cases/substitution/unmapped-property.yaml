# Simple Profile 1.3, 3.8.13.4: a property that every outer node sets must be mapped.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ types.yaml ]
topology_template:
  node_templates:
    vm: { type: Compute }
  substitution_mappings:
    node_type: Shop
              #^^^^ warning: nonstandard-mapping "requires `title`, which"
-- types.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Shop:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      title: { type: string }
      motto: { type: string, required: false }
      owner: { type: string, required: false }
      town: { type: string, default: Ely }
    capabilities:
      web: tosca.capabilities.Endpoint
