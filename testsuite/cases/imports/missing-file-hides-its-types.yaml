# What a missing file might have defined is not reported again.
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ absent.yaml ]
#          ^^^^^^^^^^^ error: import-not-found
service_template:
  node_templates:
    web: { type: Server }
