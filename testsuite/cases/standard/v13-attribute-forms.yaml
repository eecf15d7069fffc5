# Simple Profile 1.3, 3.6.13.2: an attribute is assigned in one line, or with `value` and a description.
expect: /nodes/pot[0]/attributes/wear/value = 1
expect: /nodes/pot[0]/attributes/age/value = 2
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Pot: { derived_from: tosca.nodes.Root, attributes: { wear: { type: integer }, age: { type: integer } } }
topology_template:
  node_templates:
    pot: { type: Pot, attributes: { wear: 1, age: { description: In years., value: 2 } } }
