# A filter that reads an attribute leaves the mapped requirement open, with the handed target as its one candidate.
options: --catalog catalog --strict
targets: rack[0]/web[0].uplink =
expect: /open_requirements/*/reason = ["mutable"]
expect: /open_requirements/0/candidates = [{"node": "edge[0]", "capability": "port"}]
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
    web:
      type: Server
      requirements:
      - uplink: { node: Switch, node_filter: { $less_than: [ { $get_attribute: [ SELF, TARGET, load ] }, 80 ] } }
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
