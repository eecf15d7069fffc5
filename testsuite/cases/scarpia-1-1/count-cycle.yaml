# A count that its own instances raise as they are created is a cycle. A timer or a condition breaks it.
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  Boss:
    attributes:
      wanted: { type: integer, default: 1 }
    events:
      more: {}
    handlers:
      grow:
        event: more
        concurrency: serial
        action:
        - set: { wanted: $(self.wanted + 1) }
        # warning: event-cycle
  Task: {}
service_template:
  node_templates:
    boss: { type: Boss }
    task:
      type: Task
      count: $(nodes.boss.wanted)
      count_range: [ 1, 3 ]
      handlers:
        ask:
          event: created
          action:
          - emit: { event: more, to: nodes.boss }
