# TOSCA 2.0, 8.5 and 15.5: the handed target must have the node type and the capability that the inner node asks for.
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
    plain: { type: Server, requirements: [ uplink: { node: Switch, capability: port } ] }
    by_node: { type: Server, requirements: [ uplink: { node: Core } ] }
   #^^^^^^^ error: unfit-target "needs a `Core`"
    by_type: { type: Server, requirements: [ uplink: { capability: FastPort } ] }
   #^^^^^^^ error: unfit-target "no capability of type `FastPort`"
  substitution_mappings:
    node_type: Rack
    requirements:
    - uplink: [ [ plain, uplink ], [ by_node, uplink ], [ by_type, uplink ] ]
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
