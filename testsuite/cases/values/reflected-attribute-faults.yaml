# TOSCA 2.0, 9.6 and 9.7: a reflected attribute has the type and the validation of its property.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Pump:
    properties:
      rate: { type: integer, default: 1, validation: { $less_than: [ $value, 5 ] } }
service_template:
  node_templates:
    text: { type: Pump, attributes: { rate: fast } }
    #                                       ^^^^ error: type-mismatch
    high: { type: Pump, attributes: { rate: 9 } }
    #                                       ^ error: validation-failed
