# TOSCA 2.0, 6.9.1: `node_templates` is mandatory.
-- main.yaml --
tosca_definitions_version: tosca_2_0
service_template:
#< error: missing-keyname
  description: nothing
