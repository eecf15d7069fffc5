# TOSCA 2.0, 8.4.1: the filter of a refinement holds together with its parent's.
targets: vase.shelf = c
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Shelf: {}
relationship_types:
  StandsOn: {}
node_types:
  Rack:
    properties: { width: { type: integer }, depth: { type: integer } }
    capabilities: { top: Shelf }
  Pot:
    requirements:
      - shelf:
          capability: Shelf
          node: Rack
          relationship: StandsOn
          count_range: [ 1, 1 ]
          node_filter: { $greater_than: [ { $get_property: [ SELF, TARGET, width ] }, 5 ] }
  Vase:
    derived_from: Pot
    requirements:
      - shelf:
          node_filter: { $greater_than: [ { $get_property: [ SELF, TARGET, depth ] }, 5 ] }
service_template:
  node_templates:
    a: { type: Rack, properties: { width: 1, depth: 9 } }
    b: { type: Rack, properties: { width: 9, depth: 1 } }
    c: { type: Rack, properties: { width: 9, depth: 9 } }
    vase: { type: Vase }
