# TOSCA 2.0, 7.3 and 8.1: derived relationship and capability types only narrow their members and their lists.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Grams: { derived_from: integer }
node_types:
  Pot: {}
  Vase: { derived_from: Pot }
  Broom: {}
interface_types:
  Care: {}
  Polish: { derived_from: Care }
  Sale: {}
relationship_types:
  StandsOn:
    properties: { load: { type: integer } }
    attributes: { wear: { type: integer } }
    interfaces: { Care: { type: Care } }
    valid_source_node_types: [ Pot ]
  RestsOn:
    derived_from: StandsOn
    properties: { load: { type: Grams } }
    attributes: { wear: { type: Grams } }
    interfaces: { Care: { type: Polish } }
    valid_source_node_types: [ Vase ]
    valid_target_node_types: [ Broom ]
  LeansOn:
    derived_from: StandsOn
    properties: { load: { type: string } }
    #                           ^^^^^^ error: invalid-refinement
    attributes: { wear: { type: string } }
    #                           ^^^^^^ error: invalid-refinement
    interfaces: { Care: { type: Sale } }
    #                           ^^^^ error: invalid-refinement
    valid_source_node_types: [ Broom ]
    #                          ^^^^^ error: invalid-refinement
capability_types:
  Shelf:
    properties: { load: { type: integer } }
    attributes: { wear: { type: integer } }
    valid_relationship_types: [ RestsOn ]
  Ledge:
    derived_from: Shelf
    properties: { load: { type: Grams } }
    attributes: { wear: { type: Grams } }
  Hook:
    derived_from: Shelf
    properties: { load: { type: string } }
    #                           ^^^^^^ error: invalid-refinement
    attributes: { wear: { type: string } }
    #                           ^^^^^^ error: invalid-refinement
    valid_relationship_types: [ StandsOn ]
    #                           ^^^^^^^^ error: invalid-refinement
