# TOSCA 2.0, 8.6: a filter that fails on every candidate is wrong, and so is one that its declarations rule out.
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
    quay: { type: Quay }
    a: { type: Boat, requirements: [ berth: { node_filter: { $get_property: [ SELF, TARGET, depth ] } } ] }
    # error: type-mismatch
    b: { type: Boat, requirements: [ berth: { node_filter: { $equal: [ $get_property: [ SELF, TARGET, depth ], low ] } } ] }
    # error: type-mismatch
    c:
      type: Boat
      requirements:
      - berth: { directives: [ external ], node_filter: { $get_property: [ SELF, CAPABILITY, metres ] } }
      # error: type-mismatch
