# TOSCA 2.0, 15.4: what is allocated from a mapped capability counts against the inner one that provides it.
options: --catalog catalog --strict
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    edge: { type: Switch }
    rack: { type: Rack, directives: [ substitute ], requirements: [ uplink: edge ] }
    pc: { type: Server, requirements: [ uplink: { node: rack, allocation: { lanes: 3 } } ] }
-- catalog/rack.yaml --
tosca_definitions_version: tosca_2_0
imports: [ ../types.yaml ]
service_template:
  node_templates:
    top: { type: Switch }
    web: { type: Server, requirements: [ uplink: { node: top, allocation: { lanes: 2 } } ] }
   #^^^ error: unfit-target "too little of `lanes`"
  substitution_mappings:
    node_type: Rack
    capabilities: { port: [ top, port ] }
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
