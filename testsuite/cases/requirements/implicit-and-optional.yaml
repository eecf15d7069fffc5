# TOSCA 2.0, 8.5.4: a lower bound above zero makes an assignment. An optional one may stay unfulfilled.
targets: cart.team = pony[0] pony[1]
targets: cart.spare =
targets: wagon.spare = pony[0]
targets: wagon.lamp =
expect: /open_requirements/wagon[0].lamp[0]/optional = true
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Harness: {}
  Light: {}
relationship_types:
  Uses: {}
node_types:
  Pony:
    capabilities: { harness: Harness }
  Cart:
    requirements:
    - team: { capability: Harness, relationship: Uses, count_range: [ 2, 4 ] }
    - spare: { capability: Harness, relationship: Uses }
    - lamp: { capability: Light, relationship: Uses }
service_template:
  node_templates:
    pony: { type: Pony, count: 3 }
    cart: { type: Cart }
    wagon:
      type: Cart
      requirements:
      - spare: { node: [ pony, 0 ], optional: true }
      - lamp: { optional: true }
