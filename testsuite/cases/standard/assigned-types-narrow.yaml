# TOSCA 2.0, 8.5.2: a node type or capability type in an assignment derives from that of the definition.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Shelf: {}
  Hook: {}
relationship_types:
  StandsOn: {}
node_types:
  Rack: { capabilities: { top: Shelf, peg: Hook } }
  Table: { capabilities: { top: Shelf } }
  Pot:
    requirements:
      - shelf: { capability: Shelf, node: Rack, relationship: StandsOn }
service_template:
  node_templates:
    rack: { type: Rack }
    table: { type: Table }
    a:
      type: Pot
      requirements:
        - shelf: { node: Table }
        # error: unfit-target
    b:
      type: Pot
      requirements:
        - shelf: { capability: Hook }
        # error: unfit-target
