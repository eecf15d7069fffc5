# TOSCA 2.0, 7.4, 8.4, 9.3 and 12.2: the mandatory keynames of nested definitions.
-- glaze.txt --
-- main.yaml --
tosca_definitions_version: tosca_2_0
artifact_types:
  Recipe: {}
capability_types:
  Shelf: {}
relationship_types:
  StandsOn: {}
node_types:
  Pot:
    properties:
      marks: { type: list, entry_schema: { type: string } }
      dents: { type: list, entry_schema: { description: no type } }
      #                    ^^^^^^^^^^^^ error: missing-keyname
      prices: { type: map, entry_schema: float, key_schema: { description: no type } }
      #                                         ^^^^^^^^^^ error: missing-keyname
    requirements:
      - shelf: { capability: Shelf, relationship: { type: StandsOn } }
      - rack: { capability: Shelf, relationship: { properties: {} } }
      # ^^^^ error: missing-keyname
      - floor: { relationship: StandsOn }
      # ^^^^^ error: missing-keyname
    artifacts:
      glaze: { type: Recipe, file: glaze.txt }
      slip: { file: glaze.txt }
     #^^^^ error: missing-keyname
service_template:
  node_templates: {}
  relationship_templates:
    stands: { type: StandsOn }
    leans: { description: no type }
   #^^^^^ error: missing-keyname
