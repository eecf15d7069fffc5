# Two assignments of one requirement need different nodes, so the one that can take either leaves the other its own.
targets: ark.berth = shallow deep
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
    deep: { type: Quay, properties: { depth: 9 } }
    shallow: { type: Quay }
    ark:
      type: Boat
      requirements:
      - berth: Quay
      - berth: { node_filter: { $greater_than: [ $get_property: [ SELF, TARGET, depth ], 6 ] } }
