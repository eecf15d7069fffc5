# TOSCA 2.0, 6.3: anchors are defined once and used anywhere. A key beside `<<` wins.
value: a.port = 80
value: b.port = 81
value: b.host = "example.org"
-- main.yaml --
tosca_definitions_version: tosca_2_0
dsl_definitions:
  web: &web { host: example.org, port: 80 }
node_types:
  Site:
    properties:
      host: { type: string }
      port: { type: integer }
service_template:
  node_templates:
    a: { type: Site, properties: *web }
    b:
      type: Site
      properties: { <<: *web, port: 81 }
