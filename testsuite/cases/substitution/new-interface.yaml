# Simple Profile 1.3, 3.8.12.1: a mapping may add an interface to the node type.
options: --strict
expect: /substitution/interfaces/Till/count = "tally"
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ types.yaml ]
topology_template:
  inputs:
    title: { type: string }
  node_templates:
    vm: { type: Compute }
  workflows:
    tally:
      steps:
        mark: { target: vm, activities: [ set_state: started ] }
  substitution_mappings:
    node_type: Shop
    interfaces:
      Till: { count: tally }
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
