# A cycle through `changed`, also by way of a live property, is a warning: it ends when a value stays the same.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
node_types:
  Scaler:
    properties:
      wanted: { type: integer, mutability: mutable }
    attributes:
      size: { type: integer, default: 1 }
      a: { type: integer }
      b: { type: integer }
      once: { type: integer, mutability: immutable }
    events: { bump: {} }
    handlers:
      grow:
        event: { changed: self.wanted }
        action:
        - set: { size: $(event.new) }
        #        ^^^^ warning: event-cycle "writes `size`, and so changes `wanted`"
      notice: { event: { changed: self.a }, action: [ emit: bump ] }
      #                                                     ^^^^ warning: event-cycle
      bump: { event: bump, action: [ set: { a: 1 } ] }
      guarded:
        event: { changed: self.b }
        condition: $(event.new > 9)
        action: [ set: { b: 9 } ]
      settle: { event: { changed: self.once }, action: [ set: { once: $(event.new) } ] }
service_template:
  node_templates:
    scaler:
      type: Scaler
      count: 3
      properties: { wanted: $(self.size + 1) }
