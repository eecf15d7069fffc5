# Simple Profile 1.3, 3.8.8: a constant in a mapping is a condition, and an input takes the property of its name.
options: --catalog catalog
expect: /nodes/*/id = ["site[0]/small[0]", "site[0]"]
expect: /nodes/0/capabilities/host/properties/num_cpus/value = 2
expect: /nodes/site[0]/attributes/ip/expr = {"ref": {"entity": "site[0]/small[0]", "attribute": "private_address"}}
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ types.yaml ]
topology_template:
  node_templates:
    site:
      type: Site
      directives: [ substitutable ]
      properties: { flavour: small }
-- catalog/large.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ ../types.yaml ]
topology_template:
  inputs:
    cpus: { type: integer }
  node_templates:
    large:
      type: tosca.nodes.Compute
      capabilities:
        host: { properties: { num_cpus: { get_input: cpus } } }
  substitution_mappings:
    node_type: Site
    properties:
      flavour: large
    attributes:
      ip: [ large, private_address ]
-- catalog/small.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ ../types.yaml ]
topology_template:
  inputs:
    cpus: { type: integer }
  node_templates:
    small:
      type: tosca.nodes.Compute
      capabilities:
        host: { properties: { num_cpus: { get_input: cpus } } }
  substitution_mappings:
    node_type: Site
    properties:
      flavour: small
    attributes:
      ip: [ small, private_address ]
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
