# Simple Profile 1.3, 4.5.1: `get_attribute` may name a relationship template. With no relationship, its value stays.
output: knot = "bowline"
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
relationship_types:
  Rope: { attributes: { knot: { type: string } } }
topology_template:
  node_templates:
    boat: { type: tosca.nodes.Root }
  relationship_templates:
    spare: { type: Rope, attributes: { knot: bowline } }
  outputs:
    knot: { value: { get_attribute: [ spare, knot ] } }
