# TOSCA 2.0, 8.5.5: where not all fit, the requirement that may stay open does, and the named target is kept.
targets: ark.berth =
targets: barge.berth = quay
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
    ark: { type: Boat, requirements: [ berth: { allocation: { metres: 6 } } ] }
    #                                  ^^^^^ warning: no-target
    barge: { type: Boat, requirements: [ berth: { node: [ quay, 0 ], allocation: { metres: 6 } } ] }
