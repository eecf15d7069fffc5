# Quotes would make it text, so the cure is braces.
-- main.yaml --
tosca_definitions_version: tosca_2_0
service_template:
  inputs:
    city: { type: string }
  node_templates: {}
  outputs:
    city:
      value: $get_input: city
      #      ^^^^^^^^^^^^^^^^ error: yaml-syntax "needs braces"
