# TOSCA 2.0, 8.2, 8.2.1 and 8.4: what a node type says of a capability or a relationship only narrows its type.
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Care: { operations: { dust: {} } }
relationship_types:
  StandsOn:
    properties: { load: { type: integer, default: 1 }, side: { type: string, value: up } }
    attributes: { wear: { type: integer } }
    interfaces: { Care: { type: Care } }
  RestsOn: { derived_from: StandsOn }
  HangsOn: {}
capability_types:
  Shelf:
    properties: { width: { type: integer, default: 1 }, wood: { type: string, value: oak } }
    attributes: { wear: { type: integer } }
    valid_relationship_types: [ StandsOn ]
node_types:
  Rack:
    capabilities:
      top: { type: Shelf, valid_relationship_types: [ RestsOn ], properties: { width: { default: 2 } } }
      a: { type: Shelf, valid_relationship_types: [ HangsOn ] }
      #                                             ^^^^^^^ error: invalid-refinement
      b: { type: Shelf, properties: { width: { type: string, default: x } } }
      #                                              ^^^^^^ error: invalid-refinement
      c: { type: Shelf, properties: { wood: { value: ash } } }
      #                               ^^^^ error: fixed-value
      d: { type: Shelf, attributes: { wear: { type: string } } }
      #                                             ^^^^^^ error: invalid-refinement
      e: { type: Shelf, properties: { width: { default: wide } } }
      #                                                 ^^^^ error: type-mismatch
  Pot:
    requirements:
      - fine: { capability: Shelf, relationship: { type: StandsOn, properties: { load: { default: 2 } } } }
      - a: { capability: Shelf, relationship: { type: StandsOn, attributes: { age: { type: integer } } } }
      #                                                                       ^^^ error: unknown-attribute
      - b: { capability: Shelf, relationship: { type: StandsOn, properties: { side: { value: down } } } }
      #                                                                       ^^^^ error: fixed-value
      - c: { capability: Shelf, relationship: { type: StandsOn, attributes: { wear: { type: string } } } }
      #                                                                                     ^^^^^^ error: invalid-refinement
      - d: { capability: Shelf, relationship: { type: StandsOn, interfaces: { Care: { operations: { wax: {} } } } } }
      #                                                                                             ^^^ error: unknown-operation
      - e: { capability: Shelf, relationship: StandsOn, count_range: [ -1, 1 ] }
      #                                                                ^^ error: wrong-shape
      - f: { capability: Shelf, relationship: StandsOn, count_range: [ UNBOUNDED, UNBOUNDED ] }
      #                                                                ^^^^^^^^^ error: wrong-shape
