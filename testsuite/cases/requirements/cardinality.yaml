# TOSCA 2.0, 14.3: many to one, one to many, full mesh, and matched pairs.
targets: many[0].uses = hub
targets: many[1].uses = hub
targets: one.uses = right[0] right[1]
targets: mesh[0].uses = right[0] right[1]
targets: mesh[1].uses = right[0] right[1]
targets: pair[0].uses = right[0]
targets: pair[1].uses = right[1]
expect: /nodes/one[0]/depends_on = ["right[0]", "right[1]"]
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Feature: {}
relationship_types:
  Uses: {}
node_types:
  Right:
    capabilities: { feature: Feature }
  Left:
    requirements:
    - uses: { capability: Feature, relationship: Uses }
service_template:
  node_templates:
    many: { type: Left, count: 2, requirements: [ uses: hub ] }
    one: { type: Left, requirements: [ uses: { node: right, count: 2 } ] }
    mesh: { type: Left, count: 2, requirements: [ uses: { node: right, count: 2 } ] }
    pair: { type: Left, count: 2, requirements: [ uses: [ right, $node_index ] ] }
    hub: { type: Right }
    right: { type: Right, count: 2 }
