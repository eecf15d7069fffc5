# TOSCA 2.0, 15.5.2 and 15.5.4: one target may serve two mandatory requirements, and others may go unmapped.
options: --catalog catalog --strict
targets: rack[0]/must[0].uplink = edge[0]
targets: rack[0]/too[0].uplink = edge[0]
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    edge: { type: Switch }
    spare: { type: Switch }
    rack: { type: Rack, directives: [ substitute ], requirements: [ uplink: edge, uplink: spare ] }
-- catalog/rack.yaml --
tosca_definitions_version: tosca_2_0
imports: [ ../types.yaml ]
service_template:
  node_templates:
    must: { type: Server, requirements: [ uplink: { optional: false } ] }
    too: { type: Server, requirements: [ uplink: { optional: false } ] }
  substitution_mappings:
    node_type: Rack
    requirements:
    - [ uplink, 1 ]: [ [ must, uplink ], [ too, uplink ] ]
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
