# TOSCA 2.0, 6.7.1: a profile has no service template.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_2_0
profile: org.example.shop
node_types:
  Shop: {}
service_template:
#< error: nonstandard-definition
  node_templates:
    shop: { type: Shop }
