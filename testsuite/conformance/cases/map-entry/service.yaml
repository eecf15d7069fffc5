tosca_definitions_version: scarpia_1_1
node_types:
  Registry:
    attributes:
      ports: { type: map, entry_schema: integer }
    events:
      listed:
        payload:
          name: { type: string }
          port: { type: integer, required: false }
    handlers:
      list:
        event: listed
        action:
        - set:
            ports[event.name]: $(event.port)
service_template:
  node_templates:
    registry: { type: Registry }
