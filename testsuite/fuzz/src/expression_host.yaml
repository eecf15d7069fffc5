tosca_definitions_version: scarpia_1_1
data_types:
  Size: { derived_from: scalar, data_type: integer, units: { B: 1, kB: 1000 } }
capability_types:
  Peer: {}
relationship_types:
  Knows: {}
node_types:
  Box:
    properties:
      port: { type: integer, default: 80 }
      name: { type: string, default: béta }
      tags: { type: list, entry_schema: string, default: [a, b] }
      labels: { type: map, entry_schema: string, default: { tier: a } }
      memory: { type: Size, default: 4 kB }
    attributes:
      load: { type: float }
      is_up: { type: boolean, default: false }
    capabilities:
      peer: Peer
    requirements:
      - peer: { capability: Peer, relationship: Knows, count_range: [0, 1] }
    events:
      ticked: {}
service_template:
  inputs:
    size: { type: integer, default: 3 }
    open: { type: string }
  node_templates:
    other: { type: Box, count: 2 }
    box:
      type: Box
      requirements:
        - peer: other
      handlers:
        compare:
          event: ticked
          concurrency: serial
          action:
            - set:
                is_up: { $equal: [EXPRESSION, EXPRESSION] }
