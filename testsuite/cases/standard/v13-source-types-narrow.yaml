# Simple Profile 1.3, 3.7.2.4: the `valid_source_types` of a capability definition fit those of its type.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
capability_types:
  Shelf: { derived_from: tosca.capabilities.Root, valid_source_types: [ Pot ] }
node_types:
  Pot: { derived_from: tosca.nodes.Root }
  Vase: { derived_from: Pot }
  Broom: { derived_from: tosca.nodes.Root }
  Rack:
    derived_from: tosca.nodes.Root
    capabilities:
      top: { type: Shelf, valid_source_types: [ Vase ] }
      side: { type: Shelf, valid_source_types: [ Broom ] }
      # error: nonstandard-definition
