# A list of events gives a handler for each. It is still one handler: no second source, and no conflict with itself.
expect: /ir_version = "1.0"
expect: /nodes/it[0]/handlers/*/event/name = ["up", "down"]
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  It:
    attributes:
      first: { type: string, mutability: immutable }
      last: { type: string }
    events:
      up: { payload: { who: { type: string }, speed: { type: integer } } }
      down: { payload: { who: { type: string } } }
    handlers:
      note:
        event: [ up, down ]
        action:
        - set: { first: $(event.who), last: $(event.who) }
service_template:
  node_templates:
    it: { type: It }
