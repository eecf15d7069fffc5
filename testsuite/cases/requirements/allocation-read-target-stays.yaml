# A target that another allocation has read cannot move, or that allocation would rest on a stale value.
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
    south: { type: Quay, properties: { depth: 9 } }
    ark: { type: Boat, requirements: [ berth: { node: Quay, allocation: { metres: 10 } } ] }
    barge:
      type: Boat
      requirements:
      - berth:
          node: north
          #     ^^^^^ error: unfit-target
          allocation: { metres: { $get_property: [ ark, RELATIONSHIP, berth, TARGET, depth ] } }
