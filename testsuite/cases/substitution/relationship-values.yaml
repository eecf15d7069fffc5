# TOSCA 2.0, 15.2 and 15.3: properties and attributes of relationships and capabilities can be mapped.
options: --catalog catalog --strict
value: rack[0]/box[0].first = "red"
value: rack[0]/box[0].all = ["red", "blue"]
expect: /relationships/rack[0].uplink[1]/attributes/seen/value = "yes"
expect: /nodes/rack[0]/capabilities/port/attributes/seen/value = "yes"
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    edge: { type: Switch }
    rack:
      type: Rack
      directives: [ substitute ]
      requirements:
      - uplink: { node: edge, relationship: { properties: { colour: red } } }
      - uplink: { node: edge, relationship: { properties: { colour: blue } } }
-- catalog/rack.yaml --
tosca_definitions_version: tosca_2_0
imports: [ ../types.yaml ]
service_template:
  inputs:
    first: { type: string }
    all: { type: list, entry_schema: string }
  node_templates:
    box: { type: Box, properties: { first: { $get_input: first }, all: { $get_input: all } } }
  outputs:
    seen: { type: string, value: "yes" }
  substitution_mappings:
    node_type: Rack
    properties:
      [ RELATIONSHIP, uplink, colour ]: first
      [ RELATIONSHIP, uplink, ALL, colour ]: all
    attributes:
      [ RELATIONSHIP, uplink, 1, seen ]: seen
      [ CAPABILITY, port, seen ]: seen
-- types.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Port: { attributes: { seen: { type: string } } }
relationship_types:
  Cable: { properties: { colour: { type: string } }, attributes: { seen: { type: string } } }
node_types:
  Switch: { capabilities: { port: Port } }
  Rack: { capabilities: { port: Port }, requirements: [ uplink: { capability: Port, relationship: Cable } ] }
  Box: { properties: { first: { type: string }, all: { type: list, entry_schema: string } } }
