# Simple Profile 1.3, 3.6.4.2 and 3.6.5.4: a filter names a capability by its name first, and then by its type.
targets: by-name.shelf = b
targets: by-type.shelf = a
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
capability_types:
  Shelf: { derived_from: tosca.capabilities.Root, properties: { width: { type: integer, default: 0 } } }
  Ledge: { derived_from: tosca.capabilities.Root, properties: { width: { type: integer, default: 0 } } }
node_types:
  Rack:
    derived_from: tosca.nodes.Root
    capabilities: { top: Ledge, Ledge: Shelf }
  Pot:
    derived_from: tosca.nodes.Root
    requirements:
      - shelf: { capability: Shelf, node: Rack }
topology_template:
  node_templates:
    a: { type: Rack, capabilities: { top: { properties: { width: 5 } }, Ledge: { properties: { width: 7 } } } }
    b: { type: Rack, capabilities: { Ledge: { properties: { width: 5 } } } }
    by-name:
      type: Pot
      requirements:
        - shelf: { node_filter: { capabilities: [ Ledge: { properties: [ width: { equal: 5 } ] } ] } }
    by-type:
      type: Pot
      requirements:
        - shelf: { node_filter: { capabilities: [ Shelf: { properties: [ width: { equal: 7 } ] } ] } }
