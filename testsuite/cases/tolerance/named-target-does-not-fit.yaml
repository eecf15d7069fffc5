# A target with neither the capability nor the node type is refused, and so is a slip in a requirement's name.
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
    a: { type: Boat, requirements: [ berth: shed ] }
    #                                       ^^^^ error: unfit-target
    b: { type: Boat, requirements: [ sheltre: { node: shed, relationship: DependsOn } ] }
    #                                ^^^^^^^ error: unknown-requirement
