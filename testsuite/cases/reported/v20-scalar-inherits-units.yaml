# A derived scalar type inherits the mandatory units, and values are compared after unit conversion (2.0 6.4.2,
# 9.1.2.2).
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Quantity:
    derived_from: scalar
    data_type: integer
    units:
      piece: 1
      dozen: 12
  SmallQuantity:
    derived_from: Quantity
    validation: { $less_or_equal: [ $value, 3 dozen ] }
node_types:
  Crate:
    properties:
      eggs:
        type: SmallQuantity
service_template:
  node_templates:
    crate:
      type: Crate
      properties:
        eggs: 30 piece
