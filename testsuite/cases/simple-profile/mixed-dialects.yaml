# A 2.0 service uses 1.3 types, which keep their own functions, constraints and default `occurrences`.
value: app.url = "http://a"
targets: app.host = vm
-- types.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Machine: { derived_from: Compute }
  App:
    derived_from: SoftwareComponent
    properties:
      name: { type: string, constraints: [ min_length: 1 ] }
      url: { type: string, default: { concat: [ "http://", { get_property: [ SELF, name ] } ] } }
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    vm: { type: Machine }
    app: { type: App, properties: { name: a } }
