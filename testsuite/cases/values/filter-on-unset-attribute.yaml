# A candidate whose optional property is unset fails a filter on its attribute, and the next one is chosen.
targets: lamp.power = b[0]
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Socket: {}
relationship_types:
  Cord: {}
node_types:
  Wall:
    properties: { room: { type: string, required: false } }
    capabilities: { socket: Socket }
  Lamp:
    requirements:
    - power: { capability: Socket, relationship: Cord }
service_template:
  node_templates:
    a: { type: Wall }
    b: { type: Wall, properties: { room: hall } }
    lamp:
      type: Lamp
      requirements:
      - power: { node_filter: { $equal: [ { $get_attribute: [ SELF, TARGET, room ] }, hall ] } }
