# TOSCA 2.0, 7.2 and 7.4: a copy starts from its source, and overrides it.
value: second.name = "b"
value: second.size = 5
expect: /nodes/second[0]/type = "Box"
targets: second.on = shelf
expect: /relationships/second[0].on[0]/properties/grip/value = 7
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Surface: {}
relationship_types:
  Rests:
    properties: { grip: { type: integer } }
node_types:
  Shelf:
    capabilities: { top: Surface }
  Box:
    properties:
      name: { type: string }
      size: { type: integer }
    requirements:
    - on: { capability: Surface, relationship: Rests }
service_template:
  relationship_templates:
    firm: { type: Rests, properties: { grip: 7 } }
    same: { copy: firm }
  node_templates:
    shelf: { type: Shelf }
    second: { copy: first, properties: { name: b } }
    first:
      type: Box
      properties: { name: a, size: 5 }
      requirements:
      - on: { node: shelf, relationship: same }
