# A derived type that tightens an attribute has the inherited handlers checked again, with no template.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
node_types:
  Base:
    attributes:
      id: { type: string }
    events: { seen: {} }
    handlers:
      first: { event: created, concurrency: serial, action: [ set: { id: a } ] }
      second: { event: seen, concurrency: serial, action: [ set: { id: b } ] }
      #                                                            ^^ error: write-to-immutable
  Strict:
    derived_from: Base
    attributes:
      id: { mutability: immutable }
