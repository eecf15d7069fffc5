# TOSCA 2.0, 15.5.4: of the assignments of one inner requirement, a mandatory one gets the only target.
options: --catalog catalog --strict
expect: /open_requirements/*/optional = [true]
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    edge: { type: Switch }
    rack: { type: Rack, directives: [ substitute ], requirements: [ uplink: edge ] }
-- catalog/rack.yaml --
tosca_definitions_version: tosca_2_0
imports: [ ../types.yaml ]
service_template:
  node_templates:
    web: { type: Server, requirements: [ uplink: { optional: true }, uplink: { optional: false } ] }
  substitution_mappings:
    node_type: Rack
    requirements:
    - uplink: [ [ web, uplink ] ]
-- types.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Port:
    properties:
      lanes: { type: integer, default: 4 }
  FastPort: { derived_from: Port }
relationship_types:
  Cable: {}
node_types:
  Switch:
    properties:
      speed: { type: integer, default: 10 }
    attributes:
      load: { type: integer }
    capabilities: { port: Port }
  Core:
    derived_from: Switch
    capabilities: { fast: FastPort }
  Rack:
    capabilities: { port: Port }
    requirements:
    - uplink: { capability: Port, relationship: Cable, count_range: [ 1, 3 ] }
  Server:
    requirements:
    - uplink: { capability: Port, relationship: Cable, count_range: [ 0, 2 ] }
