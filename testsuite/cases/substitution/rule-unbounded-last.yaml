# TOSCA 2.0, 15.5: no mapping of a requirement follows one that takes all that is left.
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    a: { type: Server }
    b: { type: Server }
  substitution_mappings:
    node_type: Rack
    requirements:
    - [ uplink, UNBOUNDED ]: [ a, uplink ]
    - uplink: [ b, uplink ]
     #^^^^^^ error: invalid-mapping "takes all that is left"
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
