# Simple Profile 1.3, 3.6.4.2: the constraint of a filter fits the type of its property.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Rack: { derived_from: tosca.nodes.Root, properties: { width: { type: integer, default: 1 } } }
  Pot:
    derived_from: tosca.nodes.Root
    requirements:
      - shelf: { capability: tosca.capabilities.Node, node: Rack }
topology_template:
  node_templates:
    rack: { type: Rack }
    fine: { type: Pot, requirements: [ shelf: { node_filter: { properties: [ width: { less_than: 5 } ] } } ] }
    pot: { type: Pot, requirements: [ shelf: { node_filter: { properties: [ width: { less_than: wide } ] } } ] }
    #                                                                                           ^^^^ error: type-mismatch
