tosca_definitions_version: scarpia_1_1
node_types:
  Alarm:
    attributes:
      time: { type: timestamp }
      rings: { type: integer, default: 0 }
    events:
      armed:
        payload:
          time: { type: timestamp }
    handlers:
      arm:
        event: armed
        action:
        - set: { time: $(event.time) }
      ring:
        event: { at: $(self.time) }
        concurrency: serial
        action:
        - set: { rings: $(self.rings + 1) }
service_template:
  node_templates:
    alarm: { type: Alarm }
