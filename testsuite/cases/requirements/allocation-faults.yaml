# TOSCA 2.0, 8.5.5: an allocation takes a numeric property of the capability, and no more than is left.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Tank:
    properties:
      litres: { type: integer, default: 3 }
      fuel: { type: string, default: oil }
relationship_types:
  Draws: {}
node_types:
  Depot:
    capabilities: { tank: Tank }
  Stove:
    requirements:
    - fuel: { capability: Tank, relationship: Draws }
service_template:
  node_templates:
    depot: { type: Depot }
    a: { type: Stove, requirements: [ fuel: { node: depot, allocation: { litres: 2 } } ] }
    b: { type: Stove, requirements: [ fuel: { node: depot, allocation: { litres: 2 } } ] }
    #                                               ^^^^^ error: unfit-target
    c: { type: Stove, requirements: [ fuel: { node: depot, allocation: { gallons: 1 } } ] }
    #                                                                    ^^^^^^^ error: unknown-property
    d: { type: Stove, requirements: [ fuel: { node: depot, allocation: { fuel: oil } } ] }
    #                                                                    ^^^^ error: type-mismatch
