# TOSCA 2.0, 15.5.3: the target of the outer node replaces a selected node whose type and filter it meets.
options: --catalog catalog --strict
targets: rack[0]/web[0].uplink = edge[0]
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
    any: { type: Switch, directives: [ select ], node_filter: { $equal: [ { $get_property: [ SELF, speed ] }, 10 ] } }
    web: { type: Server, requirements: [ uplink: { node: any, node_filter: { $equal: [ { $get_property: [ SELF, TARGET, speed ] }, 10 ] } } ] }
  substitution_mappings:
    node_type: Rack
    requirements:
    - uplink: any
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
