# TOSCA 2.0, 9.3 and 9.4: narrowing a property to a derived data type keeps what was said of its entries and fields.
# A data type may refine the fields of one that is declared after it.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Crate:
    properties:
      lid:
        type: Lid
        properties: { hinges: { validation: { $less_than: [ $value, 3 ] } } }
       #^^^^^^^^^^ warning: nonstandard-definition
  Lid: { properties: { hinges: { type: integer } } }
  GlassLid: { derived_from: Lid }
  GlassCrate: { derived_from: Crate, properties: { lid: { type: GlassLid } } }
  Weights: { derived_from: list, entry_schema: { type: integer, validation: { $greater_than: [ $value, 0 ] } } }
node_types:
  Cart:
    properties:
      loads: { type: list, entry_schema: { type: integer, validation: { $less_than: [ $value, 50 ] } } }
      crate: { type: GlassCrate }
  Barrow: { derived_from: Cart, properties: { loads: { type: Weights } } }
service_template:
  node_templates:
    fine: { type: Barrow, properties: { loads: [ 20 ], crate: { lid: { hinges: 2 } } } }
    wrong:
      type: Barrow
      properties:
        loads: [ 0, 60 ]
        #        ^ error: validation-failed
        #           ^^ error: validation-failed
        crate: { lid: { hinges: 4 } }
        #                       ^ error: validation-failed
