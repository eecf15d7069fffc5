# Each new form gets a hint in `scarpia_1_0` that names the version.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
node_types:
  It:
    protect: true
    # error: unknown-keyname "scarpia_1_1"
    properties:
      period: { type: duration }
      # error: unknown-type "scarpia_1_1"
    attributes:
      all: { type: list, entry_schema: integer }
      at: { type: timestamp }
      any: { type: map }
    handlers:
      timer:
        event: { every: 1 m }
        # error: unknown-keyname "scarpia_1_1"
        action: [ set_state: up ]
      several:
        event: [ created, deleted ]
        # error: wrong-shape "scarpia_1_1"
        action: [ set_state: up ]
      values:
        event: created
        concurrency: serial
        action:
        - set:
            all: $([x for x in self.all])
            # error: expression-syntax "scarpia_1_1"
            any: '$({a: 1})'
            # error: expression-syntax "scarpia_1_1"
            at: $(self.at + 1 d)
            # error: type-mismatch "scarpia_1_1"
        - set:
            all: $([sum(self.all)])
            # error: type-mismatch "scarpia_1_1"
            at: $(now())
            # error: unknown-function "scarpia_1_1"
            any["a"]: 1
            # error: unknown-attribute "scarpia_1_1"
