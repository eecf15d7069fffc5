# TOSCA 2.0, 9.4 and 9.5: a fixed value is final. The one-line form fixes a value, and only in a refinement.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Glaze: { properties: { finish: { type: string, value: matt }, colour: { type: string } } }
capability_types:
  Shelf: { properties: { wood: { type: string, value: oak } } }
node_types:
  Pot:
    properties:
      size: { type: integer }
      glaze: { type: Glaze, required: false }
    capabilities: { top: Shelf }
  Cup:
    derived_from: Pot
    properties: { size: 2 }
  Mug:
    derived_from: Cup
    properties: { size: { default: 3 } }
    #             ^^^^ error: fixed-value
  Jug:
    derived_from: Pot
    properties: { size: large }
    #                   ^^^^^ error: type-mismatch
  Bowl:
    properties: { depth: 4 }
    #             ^^^^^ error: missing-keyname
service_template:
  node_templates:
    fine: { type: Cup, properties: { glaze: { colour: red } } }
    a: { type: Cup, properties: { size: 3 } }
    #                             ^^^^ error: fixed-value
    b: { type: Cup, properties: { glaze: { colour: red, finish: gloss } } }
    #                                                   ^^^^^^ error: fixed-value
    c: { type: Cup, capabilities: { top: { properties: { wood: ash } } } }
    #                                                    ^^^^ error: fixed-value
