tosca_definitions_version: scarpia_1_1
node_types:
  Ledger:
    attributes:
      left: { type: integer, default: 5 }
      right: { type: integer }
    events:
      opened: {}
      moved: {}
      lost: {}
    handlers:
      open:
        event: opened
        concurrency: serial
        action:
        - set: { right: 0 }
      move:
        event: moved
        concurrency: serial
        action:
        - set: { left: $(self.left - 1) }
        - set: { right: $(self.right + 1) }
      lose:
        event: lost
        concurrency: serial
        action:
        - set: { left: $(self.left - 1) }
service_template:
  node_templates:
    ledger: { type: Ledger }
  invariants:
    nothing_lost: $(nodes.ledger.left + nodes.ledger.right >= 5)
