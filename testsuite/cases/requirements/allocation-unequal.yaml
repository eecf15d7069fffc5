# TOSCA 2.0, 8.5.5: two small allocations move to make room for a large one. An optional one moves nothing.
targets: a.berth = south
targets: b.berth = south
targets: c.berth = north
targets: d.berth =
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Berth:
    properties: { metres: { type: integer, default: 10 } }
relationship_types:
  Moors: {}
node_types:
  Quay:
    properties: { depth: { type: integer, default: 5 } }
    capabilities: { berth: Berth }
  Boat:
    properties: { depth: { type: integer, required: false } }
    requirements:
    - berth: { capability: Berth, relationship: Moors }
    - fuel: { capability: Berth, relationship: Moors }
service_template:
  node_templates:
    north: { type: Quay }
    south: { type: Quay, capabilities: { berth: { properties: { metres: 8 } } } }
    a: { type: Boat, requirements: [ berth: { allocation: { metres: 4 } } ] }
    b: { type: Boat, requirements: [ berth: { allocation: { metres: 4 } } ] }
    c: { type: Boat, requirements: [ berth: { allocation: { metres: 9 } } ] }
    d: { type: Boat, requirements: [ berth: { optional: true, allocation: { metres: 2 } } ] }
