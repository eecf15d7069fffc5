# TOSCA 2.0, 15.5.4, rule 3: the mappings do not exceed the upper bound.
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
    - [ uplink, 2 ]: [ a, uplink ]
    - uplink: [ b, uplink ]
    - uplink: [ b, uplink ]
     #^^^^^^ warning: nonstandard-mapping "at most 3 relationships"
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
