# The inner requirement takes the capability of the handed target that fits it.
options: --catalog catalog --strict
expect: /relationships/rack[0]~1web[0].uplink[0]/capability = "fast"
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    edge: { type: Core }
    rack: { type: Rack, directives: [ substitute ], requirements: [ uplink: edge ] }
-- catalog/rack.yaml --
tosca_definitions_version: tosca_2_0
imports: [ ../types.yaml ]
service_template:
  node_templates:
    web: { type: Server, requirements: [ uplink: { capability: FastPort } ] }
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
