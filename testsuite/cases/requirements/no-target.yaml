# TOSCA 2.0, 8.5 and 8.6: when each candidate is refused, say so. An `internal` requirement cannot stay open.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Socket:
    properties: { volts: { type: integer, default: 110 } }
relationship_types:
  Plugs: {}
node_types:
  Wall:
    capabilities: { socket: Socket }
  Kettle:
    requirements:
    - power:
        capability: Socket
        relationship: Plugs
        count_range: [ 1, 1 ]
        node_filter: { $equal: [ { $get_property: [ SELF, CAPABILITY, volts ] }, 230 ] }
service_template:
  node_templates:
    wall: { type: Wall }
    unsaid: { type: Kettle }
   #^^^^^^ warning: no-target
    outside: { type: Kettle, requirements: [ power: { directives: [ external ] } ] }
    inside: { type: Kettle, requirements: [ power: { directives: [ internal ] } ] }
    #                                       ^^^^^ error: no-target
