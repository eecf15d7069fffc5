# TOSCA 2.0, 8.5.5 and 15.5: each service fits by itself, and together they take too much.
options: --catalog catalog --strict
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    edge: { type: Switch }
    pc: { type: Server, requirements: [ uplink: { node: edge, allocation: { lanes: 2 } } ] }
    rack: { type: Rack, count: 3, directives: [ substitute ], requirements: [ uplink: edge ] }
-- catalog/rack.yaml --
tosca_definitions_version: tosca_2_0
imports: [ ../types.yaml ]
service_template:
  node_templates:
    web: { type: Server, requirements: [ uplink: { allocation: { lanes: 1 } } ] }
   #^^^ error: unfit-target "for `rack[2]/web[0].uplink[0]`"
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
