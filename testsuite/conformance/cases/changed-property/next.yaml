tosca_definitions_version: scarpia_1_0
node_types:
  Volume:
    properties:
      size: { type: integer }
      label: { type: string }
    attributes:
      grown: { type: integer }
      renamed: { type: boolean, default: false }
    handlers:
      grow:
        event: { changed: self.size }
        action:
        - set:
            grown: $(event.new - event.old)
      rename:
        event: { changed: self.label }
        action:
        - set: { renamed: true }
service_template:
  node_templates:
    volume:
      type: Volume
      properties: { size: 25, label: data }
