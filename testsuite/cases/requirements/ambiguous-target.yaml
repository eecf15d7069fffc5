# A choice among templates is reported, unless the assignment plainly asks for any node, or takes them all.
targets: unsaid.berth = north[0]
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
    north: { type: Quay, count: 2 }
    south: { type: Quay }
    unsaid: { type: Boat, count: 2, requirements: [ berth: Quay ] }
    #                                               ^^^^^ warning: ambiguous-target "`south` would also fit"
    named: { type: Boat, requirements: [ berth: north ] }
    all: { type: Boat, requirements: [ berth: { count: 3 } ] }
    sized: { type: Boat, requirements: [ berth: { allocation: { metres: 1 } } ] }
    filtered:
      type: Boat
      requirements:
      - berth: { node_filter: { $greater_than: [ $get_property: [ SELF, TARGET, depth ], 1 ] } }
