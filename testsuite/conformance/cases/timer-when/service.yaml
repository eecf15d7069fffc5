tosca_definitions_version: scarpia_1_1
node_types:
  Door:
    attributes:
      open: { type: boolean, default: false }
      warnings: { type: integer, default: 0 }
    events:
      moved: {}
    handlers:
      move:
        event: moved
        concurrency: serial
        action:
        - set: { open: $(not self.open) }
      warn:
        event: { when: $(self.open), for: 30 s }
        concurrency: serial
        action:
        - set: { warnings: $(self.warnings + 1) }
service_template:
  node_templates:
    door: { type: Door }
