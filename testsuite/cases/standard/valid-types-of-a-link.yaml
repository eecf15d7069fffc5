# TOSCA 2.0, 7.3, 8.1 and 8.2: each list of valid types holds for a relationship, also where it is inherited.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Shelf: {}
  Ledge: { derived_from: Shelf, valid_relationship_types: [ RestsOn ] }
  Sill: { derived_from: Ledge }
relationship_types:
  StandsOn: {}
  RestsOn: { derived_from: StandsOn, valid_capability_types: [ Ledge ] }
  LiesOn: { derived_from: RestsOn }
  TowersOn: { derived_from: StandsOn, valid_source_node_types: [ Vase ] }
node_types:
  Rack: { capabilities: { top: Shelf } }
  Window: { capabilities: { top: Sill } }
  Niche: { capabilities: { top: { type: Shelf, valid_source_node_types: [ Vase ] } } }
  Alcove: { derived_from: Niche, capabilities: { top: { description: Deep. } } }
  Pot:
    requirements:
      - shelf: { capability: Shelf, relationship: StandsOn }
  Vase: { derived_from: Pot }
service_template:
  node_templates:
    rack: { type: Rack }
    window: { type: Window }
    alcove: { type: Alcove }
    vase:
      type: Vase
      requirements:
        - shelf: { node: window, relationship: LiesOn }
        - shelf: { node: rack, relationship: TowersOn }
        - shelf: alcove
    pot:
      type: Pot
      requirements:
        - shelf: window
        #        ^^^^^^ error: unfit-target
        - shelf: { node: rack, relationship: LiesOn }
        #                ^^^^ error: unfit-target
        - shelf: { node: rack, relationship: TowersOn }
        #                ^^^^ error: unfit-target
        - shelf: alcove
        #        ^^^^^^ error: unfit-target
