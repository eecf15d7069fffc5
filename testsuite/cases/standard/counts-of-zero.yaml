# TOSCA 2.0, 7.2, 8.5.4 and 14.3: a count may be 0, for nodes and for relationships. The default of each is 1.
expect: /nodes/*/id = ["none[0]", "rack[0]", "one[0]", "rack[1]"]
targets: none.shelf =
targets: one.shelf = rack[0]
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Shelf: {}
relationship_types:
  StandsOn: {}
node_types:
  Rack: { capabilities: { top: Shelf } }
  Pot:
    requirements:
      - shelf: { capability: Shelf, relationship: StandsOn }
service_template:
  node_templates:
    rack: { type: Rack, count: 2 }
    gone: { type: Pot, count: 0, requirements: [ shelf: rack ] }
    none: { type: Pot, requirements: [ shelf: { node: rack, count: 0 } ] }
    one: { type: Pot, requirements: [ shelf: rack ] }
