# A cycle through `emit` alone never ends. A condition, or a failure on the way, breaks it.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
interface_types:
  Job: { operations: { run: {} } }
node_types:
  Player:
    attributes:
      tired: { type: boolean, default: false }
    interfaces:
      Job: { type: Job }
    events: { ping: {}, pong: {}, echo: {}, serve: {}, return: {}, try: {} }
    handlers:
      on_ping: { event: ping, action: [ emit: pong ] }
      #                                       ^^^^ error: event-cycle "1. `on_ping` emits `pong`, which starts `on_pong`"
      on_pong: { event: pong, action: [ emit: ping ] }
      on_echo: { event: echo, action: [ emit: echo ] }
      #                                       ^^^^ error: event-cycle "its own event"
      on_serve: { event: serve, action: [ emit: return ] }
      on_return: { event: return, condition: $(not self.tired), action: [ emit: serve ] }
      retry: { event: try, action: [ call_operation: Job.run ], on_failure: [ emit: try ] }
  Unused:
    events: { again: {} }
    handlers:
      loop: { event: again, action: [ emit: again ] }
      #                                     ^^^^^ error: event-cycle
service_template:
  node_templates:
    player: { type: Player, count: 20 }
