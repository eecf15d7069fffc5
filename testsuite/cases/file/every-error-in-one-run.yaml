# Mistakes that belong to different phases are all reported, each once.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  App:
    derived_from: SoftwareComponent
    properties:
      port: { type: integer, requierd: false }
      #                      ^^^^^^^^ error: unknown-keyname
      mode: { type: Mode }
      #             ^^^^ error: unknown-type
topology_template:
  node_templates:
    app:
      type: App
      properties: { port: http, mode: fast }
      #                   ^^^^ error: type-mismatch
      requirements: [ host: nowhere ]
      #                     ^^^^^^^ error: unknown-template
