# A library's file with no version supplies a type that no other file does, and is silent if it supplies none.
options: --library lib
value: till.drawers = 2
value: scale.limit = 5
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_2
topology_template:
  node_templates:
    till: { type: Till }
    scale: { type: Scale }
-- lib/a-draft.yaml --
node_types:
  Scale: { derived_from: tosca.nodes.Root }
-- lib/scale.yaml --
tosca_definitions_version: tosca_simple_yaml_1_2
node_types:
  Scale:
    derived_from: tosca.nodes.Root
    properties: { limit: { type: integer, default: 5 } }
-- lib/till.yaml --
node_types:
#< warning: missing-version "TOSCA 1.2"
  Till:
    derived_from: tosca.nodes.Root
    properties: { drawers: { type: integer, default: 2 } }
