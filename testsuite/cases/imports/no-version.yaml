# A Simple Profile file of definitions with no version is read in that of its importer, as are the files that it imports.
value: till.drawers = 2
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_1
imports: [ shop.yaml ]
topology_template:
  node_templates:
    till: { type: Till }
-- shop.yaml --
imports: [ counter.yaml ]
#< warning: missing-version "TOSCA 1.1"
node_types:
  Till: { derived_from: Counter }
-- counter.yaml --
node_types:
#< warning: missing-version
  Counter:
    derived_from: tosca.nodes.Root
    properties:
      drawers: { type: integer, default: 2, constraints: [ greater_than: 0 ] }
