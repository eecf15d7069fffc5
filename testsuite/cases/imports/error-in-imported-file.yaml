# An error stands in the file that has it.
-- types.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Shop: { derived_from: Building }
  #                     ^^^^^^^^ error: unknown-type
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    shop: { type: Shop, properties: { floors: 2 } }
