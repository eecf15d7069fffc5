# A handler and an `emit` name an event that exists, and a payload fits its receiver.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
interface_types:
  Health: { notifications: { probed: {} } }
node_types:
  Server:
    attributes:
      load: { type: integer }
    interfaces:
      Health: { type: Health }
    events:
      loaded: { payload: { load: { type: integer } } }
    handlers:
      a: { event: laoded, action: [] }
      #           ^^^^^^ error: unknown-event "loaded"
      b: { event: Health.probd, action: [] }
      #           ^^^^^^^^^^^^ error: unknown-event "Health.probed"
      c: { event: Health.probed, action: [ emit: gone ] }
      #                                          ^^^^ error: unknown-event
      d: { event: { linked: database }, action: [] }
      #                     ^^^^^^^^ error: unknown-requirement
      e: { event: { changed: self.lode }, action: [] }
      #                           ^^^^ error: unknown-attribute
      f: { event: loaded, action: [ set: { load: $(event.size) } ] }
      #                                                  ^^^^ error: unknown-property
      g: { event: created, action: [ emit: loaded ] }
      #                                    ^^^^^^ error: missing-property
      h: { event: deleted, action: [ emit: { event: loaded, payload: { load: high } } ] }
      #                                                                      ^^^^ error: type-mismatch
      i: { event: created, action: [ call_operation: Health.restart ] }
      #                                              ^^^^^^^^^^^^^^ error: unknown-operation
service_template:
  node_templates:
    server: { type: Server, count: 2 }
