# TOSCA 2.0, 15.5.4, rule 1: a mapping needs an inner requirement with room for its targets.
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    edge: { type: Switch }
    full: { type: Server, requirements: [ uplink: edge, uplink: edge ] }
    half: { type: Server, requirements: [ uplink: edge ] }
  substitution_mappings:
    node_type: Rack
    requirements:
    - uplink: [ full, uplink ]
                     #^^^^^^ error: invalid-mapping "already has its target"
    - uplink: [ half, uplink ]
    - uplink: [ half, uplink ]
                     #^^^^^^ warning: nonstandard-mapping "room for 0 more targets"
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
