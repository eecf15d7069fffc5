# A flavour that is picked gives no note. In Simple Profile it may lean on a type that only its importer imports.
options: --substitute shop=small.yaml
expect: /nodes/*/id = ["shop[0]/small[0]", "shop[0]"]
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ small.yaml, large.yaml, more.yaml ]
topology_template:
  node_templates:
    shop: { type: Shop, properties: { title: Books } }
-- small.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ types.yaml ]
topology_template:
  inputs:
    title: { type: string }
  node_templates:
    small: { type: Kiosk }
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
-- more.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Kiosk: { derived_from: tosca.nodes.Root }
