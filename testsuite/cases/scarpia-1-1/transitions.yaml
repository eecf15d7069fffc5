# A constant must be a state, and each state must be reached.
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  It:
    attributes:
      phase:
        type: string
        default: new
        transitions:
          new: [ up ]
          up: []
          lost: [ up ]
          # warning: invalid-transition "nothing leads"
      typo:
        type: string
        transitions: { new: [ upp ], up: [] }
        # warning: invalid-transition "no entry"
      start: { type: string, default: old, transitions: { new: [] } }
      # error: invalid-transition
      flag: { type: boolean, default: false, transitions: { false: [ true ], true: [] } }
      shape: { type: string, transitions: { new: up } }
      # error: wrong-shape
    handlers:
      h:
        event: created
        condition: $(self.phase == "nwe")
        # error: invalid-transition "new"
        concurrency: serial
        action:
        - set: { phase: $(if self.flag then "up" else "down") }
        # error: invalid-transition
        - set: { phase: null }
        # error: invalid-transition
        - set: { phase: up, flag: true }
