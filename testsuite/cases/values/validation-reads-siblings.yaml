# TOSCA 2.0, 9.11: a clause may read other properties of the node.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Pool:
    properties:
      low: { type: integer }
      high: { type: integer, validation: { $greater_or_equal: [ $value, { $get_property: [ SELF, low ] } ] } }
service_template:
  node_templates:
    fine: { type: Pool, properties: { low: 1, high: 2 } }
    turned: { type: Pool, properties: { low: 3, high: 2 } }
    #                                                 ^ error: validation-failed
