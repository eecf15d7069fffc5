# Imported templates that could stand in for a node are named. A note fails nothing.
options: --strict --deny warnings
expect: /nodes/*/id = ["shop[0]"]
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ small.yaml, large.yaml ]
topology_template:
  node_templates:
    shop: { type: Shop, properties: { title: Books } }
   #^^^^ warning: unused-substitute "`large.yaml` and `small.yaml`"
-- small.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ types.yaml ]
topology_template:
  inputs:
    title: { type: string }
  node_templates:
    small: { type: tosca.nodes.Compute }
  substitution_mappings:
    node_type: Shop
-- large.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ types.yaml ]
topology_template:
  inputs:
    title: { type: string }
  node_templates:
    large: { type: tosca.nodes.Compute }
  substitution_mappings:
    node_type: Shop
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
