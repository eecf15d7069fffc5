tosca_definitions_version: scarpia_1_1
node_types:
  Meter:
    attributes:
      readings: { type: integer, default: 0 }
    handlers:
      read:
        event: { every: 2 m }
        concurrency: serial
        action:
        - set: { readings: $(self.readings + 1) }
service_template:
  node_templates:
    meter: { type: Meter }
