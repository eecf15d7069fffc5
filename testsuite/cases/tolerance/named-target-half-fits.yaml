# In Simple Profile, a named target needs the capability or the node type, and a full assignment needs no definition.
targets: a.berth = buoy
targets: b.shelter = shed
targets: c.tows = buoy
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
capability_types:
  Berth: {}
node_types:
  Quay: { capabilities: { berth: Berth } }
  Buoy: { capabilities: { berth: Berth } }
  Shed: {}
  Boat:
    requirements:
    - berth: { capability: Berth, node: Quay, occurrences: [ 0, 1 ] }
    - shelter: { capability: Berth, node: Shed, occurrences: [ 0, 1 ] }
topology_template:
  node_templates:
    buoy: { type: Buoy }
    shed: { type: Shed }
    a: { type: Boat, requirements: [ berth: buoy ] }
    #                                       ^^^^ warning: nonstandard-target
    b: { type: Boat, requirements: [ shelter: shed ] }
    #                                         ^^^^ warning: nonstandard-target
    c: { type: Boat, requirements: [ tows: { node: buoy, relationship: DependsOn } ] }
    #                                ^^^^ warning: nonstandard-target
    d:
      type: Boat
      requirements:
      - rope1: { node: buoy, capability: berth }
      # ^^^^^ warning: nonstandard-target
      - rope2: { node: shed, relationship: DependsOn }
      # ^^^^^ warning: nonstandard-target
