# Only a handler has the time, and a timer has a fixed length.
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  It:
    properties:
      made: { type: timestamp, default: $(now()) }
      # error: invalid-call
    attributes:
      expires: { type: timestamp }
      pause: { type: duration }
    handlers:
      zero:
        event: { every: 0 s }
        # error: invalid-literal
        action: [ set_state: up ]
      number:
        event: { every: 5 }
        # error: invalid-literal
        action: [ set_state: up ]
      changing:
        event: { every: $(self.pause) }
        # error: depends-on-mutable
        action: [ set_state: up ]
      clock:
        event: { when: $(now() > self.expires) }
        # error: invalid-call
        action: [ set_state: up ]
      no_time:
        event: { at: $(self.pause) }
        # error: type-mismatch
        action: [ set_state: up ]
      added:
        event: { at: $(self.expires + self.expires) }
        # error: type-mismatch
        action: [ set_state: up ]
      bare:
        event: { at: $(self.expires + 3) }
        # error: invalid-literal
        action: [ set_state: up ]
      alone:
        event: { every: 1 m, for: 1 m }
        # error: wrong-shape
        action: [ set_state: up ]
