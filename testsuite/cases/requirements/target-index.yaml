# TOSCA 2.0, 14.3.4 and 14.3.2: an index must name an instance, and a count needs as many instances.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Lane: {}
relationship_types:
  Takes: {}
node_types:
  Road:
    capabilities: { lane: Lane }
  Car:
    requirements:
    - lane: { capability: Lane, relationship: Takes }
service_template:
  node_templates:
    road: { type: Road, count: 2 }
    car: { type: Car, count: 3, requirements: [ lane: [ road, $node_index ] ] }
    #                                                         ^^^^^^^^^^^ error: unfit-target
    truck: { type: Car, requirements: [ lane: { node: road, count: 3 } ] }
    #                                                 ^^^^ error: unfit-target
