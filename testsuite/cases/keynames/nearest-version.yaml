# A keyname of another version is said to be of the nearest version that has it.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_2
imports: [ later.yaml ]
relationship_types:
  Mains: { derived_from: Power }
interface_types:
  Care:
    operations: { wash: {} }
   #^^^^^^^^^^ warning: foreign-keyname "keyname of TOSCA 1.3"
node_types:
  Oven:
    requirements:
    - supply: { capability: Node, count_range: [ 0, 1 ] }
    #                             ^^^^^^^^^^^ warning: foreign-keyname "keyname of TOSCA 2.0"
-- later.yaml --
tosca_definitions_version: tosca_2_0
relationship_types:
  Power: { valid_target_types: [] }
  #        ^^^^^^^^^^^^^^^^^^ warning: foreign-keyname "keyname of TOSCA 1.3"
