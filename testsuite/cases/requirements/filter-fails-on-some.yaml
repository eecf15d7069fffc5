# TOSCA 2.0, 8.6: a candidate may lack what a filter reads. Any other error on a candidate is reported.
targets: by_depth.berth = c_quay
targets: by_label.berth = c_quay
targets: by_entry.berth = c_quay
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Berth: {}
relationship_types:
  Moors: {}
node_types:
  Buoy:
    properties:
      labels: { type: map, entry_schema: string, default: {} }
      piers: { type: list, entry_schema: integer, default: [] }
    capabilities: { berth: Berth }
  Beach:
    derived_from: Buoy
    properties: { depth: { type: string, default: varies } }
  Quay:
    derived_from: Buoy
    properties: { depth: { type: integer, default: 5 } }
  Boat:
    requirements:
    - berth: { capability: Berth, relationship: Moors }
service_template:
  node_templates:
    a_buoy: { type: Buoy }
    b_beach: { type: Beach }
    c_quay: { type: Quay, properties: { labels: { side: east }, piers: [ 7 ] } }
    by_depth:
      type: Boat
      requirements:
      - berth: { node_filter: { $greater_than: [ $get_property: [ SELF, TARGET, depth ], 3 ] } }
      # warning: nonstandard-value "b_beach"
    by_label:
      type: Boat
      requirements:
      - berth: { node_filter: { $equal: [ $get_property: [ SELF, TARGET, labels, side ], east ] } }
    by_entry:
      type: Boat
      requirements:
      - berth: { node_filter: { $equal: [ $get_property: [ SELF, TARGET, piers, 0 ], 7 ] } }
