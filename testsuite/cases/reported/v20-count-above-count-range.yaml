# The counts of the assignments of a requirement must sum to a number within its count_range (2.0 8.5.4).
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Harness: {}
relationship_types:
  PulledBy: {}
node_types:
  Pony:
    capabilities:
      harness:
        type: Harness
  Cart:
    requirements:
      - team:
          capability: Harness
          relationship: PulledBy
          count_range: [ 1, 2 ]
service_template:
  node_templates:
    pony:
      type: Pony
      count: 3
    cart:
      type: Cart
      requirements:
        - team: { node: pony, count: 3 }
        #                            ^ error: count-out-of-range
