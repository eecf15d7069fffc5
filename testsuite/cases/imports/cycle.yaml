# TOSCA 2.0, 6.8.2: files may import each other.
expect: /types/node/Egg/ancestors = ["Hen"]
-- egg.yaml --
tosca_definitions_version: tosca_2_0
imports: [ main.yaml ]
node_types:
  Egg: { derived_from: Hen }
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ egg.yaml ]
node_types:
  Hen: {}
