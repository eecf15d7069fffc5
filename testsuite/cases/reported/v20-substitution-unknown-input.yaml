# A property mapping must name an input of the substituting service template (2.0 15.2).
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Bakery:
    properties:
      loaves:
        type: integer
  Oven:
    properties:
      batch:
        type: integer
service_template:
  inputs:
    batch_size:
      type: integer
      default: 20
  substitution_mappings:
    node_type: Bakery
    properties:
      loaves: loaf_total
      #       ^^^^^^^^^^ error: unknown-input
  node_templates:
    oven:
      type: Oven
      properties:
        batch: { $get_input: batch_size }
