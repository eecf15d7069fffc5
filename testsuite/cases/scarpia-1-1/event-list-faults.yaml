# A list of events has only the fields that all share.
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  It:
    events:
      up: { payload: { speed: { type: integer } } }
      down: {}
    handlers:
      fast:
        event: [ up, down ]
        condition: $(event.speed > 1)
        # error: unknown-property
        action: [ set_state: up ]
      never:
        event: []
        # error: wrong-shape
        action: [ set_state: up ]
