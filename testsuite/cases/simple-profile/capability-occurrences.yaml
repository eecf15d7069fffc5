# Simple Profile 1.3, 3.7.2 and 3.8.1: a full capability is no candidate, and named targets count first.
targets: ark.berth = south
targets: barge.berth = south
targets: cutter.berth =
targets: yacht.berth = north
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
capability_types:
  Berth: {}
node_types:
  Quay:
    capabilities:
      berth: { type: Berth, occurrences: [ 0, 2 ] }
  Boat:
    requirements:
    - berth: { capability: Berth, occurrences: [ 1, 3 ] }
topology_template:
  node_templates:
    north: { type: Quay, capabilities: { berth: { occurrences: [ 0, 1 ] } } }
    south: { type: Quay }
    ark: { type: Boat }
    barge: { type: Boat }
    cutter: { type: Boat }
   #^^^^^^ warning: no-target
    yacht: { type: Boat, requirements: [ berth: north ] }
