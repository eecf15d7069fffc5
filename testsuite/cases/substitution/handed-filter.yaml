# TOSCA 2.0, 8.5.2 and 15.5: the target that a mapping hands in must pass the filter of the inner requirement.
options: --catalog catalog --strict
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
    slow: { type: Server, requirements: [ uplink: { node_filter: { $equal: [ { $get_property: [ SELF, TARGET, speed ] }, 10 ] } } ] }
    quick: { type: Server, requirements: [ uplink: { node_filter: { $equal: [ { $get_property: [ SELF, TARGET, speed ] }, 40 ] } } ] }
   #^^^^^ error: unfit-target "filter is false"
  substitution_mappings:
    node_type: Rack
    requirements:
    - uplink: [ [ slow, uplink ], [ quick, uplink ] ]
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
