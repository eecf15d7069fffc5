# TOSCA 2.0, Requirement Definition: `count_range` is a list of two bounds.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Power: {}
node_types:
  Oven:
    requirements:
    - supply: { capability: Power, count_range: 2 }
    #                                           ^ error: wrong-shape
