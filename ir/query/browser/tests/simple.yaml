# What the page shows of Simple Profile: its units and ranges, and triggers.
tosca_definitions_version: tosca_simple_yaml_1_3

node_types:
  Link:
    derived_from: tosca.nodes.Root
    properties:
      delay: { type: scalar-unit.time, default: 700 ms }
      ports: { type: range, default: [ 1024, UNBOUNDED ] }
      rate: { type: scalar-unit.bitrate, default: 8 Mbps }

topology_template:
  node_templates:
    east: { type: Link }
    west: { type: Link }

  policies:
  - heal:
      type: tosca.policies.Root
      targets: [ east, west ]
      triggers:
        on.loss:
          event: loss
          schedule: { start_time: 2030-01-01T00:00:00Z, end_time: 2031-01-01T00:00:00Z }
          condition: { constraint: [ state: [ equal: error ] ], period: 60 s, evaluations: 2, method: average }
          action: [ call_operation: Standard.start ]
  - heal.fast/east:
      type: tosca.policies.Root
      targets: [ east ]
      triggers:
        jitter:
          event: jitter
          action: [ call_operation: Standard.stop ]
