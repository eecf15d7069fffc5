# TOSCA 2.0, 9.2, 9.4 and 9.8: a refinement may make a property, a field or a parameter required, and never optional.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Glaze: { properties: { colour: { type: string, required: false }, coats: { type: integer } } }
  Paint: { derived_from: Glaze, properties: { colour: { required: true } } }
  Wash: { derived_from: Glaze, properties: { coats: { required: false } } }
  #                                                             ^^^^^ error: invalid-refinement
interface_types:
  Fire: { inputs: { heat: { type: integer }, hours: { type: integer, required: false } } }
  Bake: { derived_from: Fire, inputs: { hours: { type: integer, required: true } } }
  Dry: { derived_from: Fire, inputs: { heat: { type: integer, required: false } } }
  #                                                                     ^^^^^ error: invalid-refinement
node_types:
  Pot: { properties: { glaze: { type: Glaze, required: false } } }
  Vase: { derived_from: Pot, properties: { glaze: { type: Paint, required: true } } }
  Jar: { properties: { lid: { type: string, required: false } } }
  Urn: { derived_from: Jar, properties: { lid: { required: true } } }
service_template:
  node_templates:
    pot: { type: Pot }
    a: { type: Urn }
   #^ error: missing-property
    b: { type: Vase, properties: { glaze: { coats: 1 } } }
    #                                     ^^^^^^^^^^^^ error: missing-property
