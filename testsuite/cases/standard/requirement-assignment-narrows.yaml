# TOSCA 2.0, 8.5.1 and 8.5.2: an assignment keeps to the capability, node and relationship of its definition.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Shelf: {}
  Hook: {}
relationship_types:
  StandsOn: {}
  HangsOn: {}
node_types:
  Rack: { capabilities: { top: Shelf, bottom: Shelf, peg: Hook } }
  Table: { capabilities: { top: Shelf } }
  Pot:
    requirements:
      - named: { capability: top, node: Rack, relationship: StandsOn }
      - typed: { capability: Shelf, node: Rack, relationship: StandsOn }
service_template:
  relationship_templates:
    stands: { type: StandsOn }
    hangs: { type: HangsOn }
  node_templates:
    rack: { type: Rack }
    fine:
      type: Pot
      requirements:
        - named: { node: rack, capability: top }
        - typed: { node: Rack, capability: bottom, relationship: stands }
    a:
      type: Pot
      requirements:
        - typed: { node: rack, capability: peg }
        #                ^^^^ error: unfit-target
    b:
      type: Pot
      requirements:
        - typed: { node: rack, relationship: hangs }
        #                                    ^^^^^ error: unfit-target
    c:
      type: Pot
      requirements:
        - typed: { node: rack, count: -1 }
        #                             ^^ error: count-out-of-range
    d:
      type: Pot
      requirements:
        - typed: { node: rack, optional: perhaps }
        #                                ^^^^^^^ error: wrong-shape
