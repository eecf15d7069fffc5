# Silent in 1.x: a constant in a substitution mapping, and a mapped requirement that the node does not assign.
options: --strict
expect: /substitution/node_type = "Appliance"
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_2
node_types:
  Appliance:
    derived_from: tosca.nodes.Root
    properties:
      flavour: { type: string }
topology_template:
  substitution_mappings:
    node_type: Appliance
    properties:
      flavour: small
    requirements:
      dependency: [ vm, dependency ]
  node_templates:
    vm: { type: Compute }
