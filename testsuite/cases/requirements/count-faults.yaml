# TOSCA 2.0, 8.5.4: all assignments, and also the mandatory ones alone, must sum to within the range.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Seat: {}
relationship_types:
  Takes: {}
node_types:
  Chair:
    capabilities: { seat: Seat }
  Couple:
    requirements:
    - sits: { capability: Seat, relationship: Takes, count_range: [ 2, 2 ] }
service_template:
  node_templates:
    chair: { type: Chair, count: 4 }
    few:
      type: Couple
      requirements:
      - sits: chair
      # ^^^^ error: count-out-of-range
    unsure:
      type: Couple
      requirements:
      - sits: chair
      # ^^^^ error: count-out-of-range
      - sits: { node: chair, optional: true }
    many:
      type: Couple
      requirements:
      - sits: { node: chair, count: 2 }
      - sits: chair
      # ^^^^ error: count-out-of-range
