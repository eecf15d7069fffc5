# TOSCA 2.0, 8.4.1 and 9.1.2.2: a requirement's node type has its capability, and some prefix has the multiplier 1.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Mass: { derived_from: scalar, units: { g: 1 }, prefixes: { "": 1, k: 1000 } }
  Span: { derived_from: scalar, units: { m: 1 }, prefixes: { k: 1000 } }
  #                                              ^^^^^^^^ warning: nonstandard-definition
capability_types:
  Perch: {}
  HighPerch: { derived_from: Perch }
relationship_types:
  SitsOn: {}
node_types:
  Pond: {}
  Tree: { capabilities: { top: HighPerch } }
  Bird:
    requirements:
    - rest: { capability: Perch, node: Tree, relationship: SitsOn }
    - swim: { capability: Perch, node: Pond, relationship: SitsOn }
    #                                  ^^^^ warning: nonstandard-definition
