# TOSCA 2.0, 9.6, 9.7 and 9.11: an attribute's default fits its type, and its validations add up and are booleans.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Kiln:
    attributes:
      heat: { type: integer, default: 5, validation: { $greater_than: [ $value, 0 ] } }
  Stove:
    attributes:
      fuel: { type: integer, default: wood }
      #                               ^^^^ error: type-mismatch
      soot: { type: integer, validation: { $sum: [ $value, 1 ] } }
      #                                  ^^^^^^^^^^^^^^^^^^^^^^^ error: type-mismatch
  Oven:
    derived_from: Kiln
    attributes:
      heat: { default: 6, validation: { $less_than: [ $value, 9 ] } }
service_template:
  node_templates:
    fine: { type: Oven, attributes: { heat: 8 } }
    cold: { type: Oven, attributes: { heat: 0 } }
    #                                       ^ error: validation-failed
    hot: { type: Oven, attributes: { heat: 9 } }
    #                                      ^ error: validation-failed
