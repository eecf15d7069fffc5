# TOSCA 2.0, 8.5.5: a free choice makes way for a named target. Values and filters see the target that it ends up with.
targets: ark.berth = south
targets: barge.berth = north
targets: ark.fuel = south
value: ark.depth = 9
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
    ark:
      type: Boat
      properties: { depth: { $get_property: [ SELF, RELATIONSHIP, berth, TARGET, depth ] } }
      requirements:
      - berth: { node: Quay, allocation: { metres: 10 } }
      - fuel:
          node_filter: { $equal: [ $get_property: [ SELF, TARGET, depth ], $get_property: [ SELF, SOURCE, depth ] ] }
    barge: { type: Boat, requirements: [ berth: { node: north, allocation: { metres: 10 } } ] }
