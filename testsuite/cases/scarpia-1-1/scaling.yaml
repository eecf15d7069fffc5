# A count may follow mutable data within its range. The IR lists every instance, and reads of those above the lower bound are guarded.
expect: /ir_version = "2.0"
expect: /requires = ["collections", "exists", "invariants", "timers", "transitions"]
absent: /nodes/task[0]/exists
expect: /nodes/task[2]/exists = {"call": "greater_than", "as": "integer", "args": [{"ref": {"entity": "boss[0]", "attribute": "wanted"}}, {"literal": 2}]}
absent: /nodes/task[2]/depends_on
expect: /nodes/boss[0]/properties/busy/expr/args/0/call = "keep"
expect: /outputs/first/value = 80
expect: /outputs/last/expr/call = "if"
expect: /nodes/task[2]/properties/own/value = 80
expect: /nodes/task[1]/handlers/late/event/duration_ms = 120000
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  Task:
    properties:
      port: { type: integer, default: 80 }
      own: { type: integer, default: $(self.port) }
    attributes:
      busy: { type: float }
      step: { type: string, default: new, transitions: { new: [ up, late ], late: [ up ], up: [] } }
    handlers:
      late:
        event: { when: $(self.step == "new"), for: 2 m }
        action:
        - set: { step: late }
  Boss:
    properties:
      busy: { type: float, required: false }
    attributes:
      wanted: { type: integer, default: 1 }
    handlers:
      grow:
        event: { every: 30 s }
        condition: $(self.busy > 0.5)
        concurrency: serial
        action:
        - set:
            wanted: $(min(self.wanted + 1, 3))
service_template:
  node_templates:
    boss:
      type: Boss
      properties:
        busy: $(avg(nodes.task[*].busy))
    task:
      type: Task
      count: $(nodes.boss.wanted)
      count_range: [ 1, 3 ]
  invariants:
    not_all_late: $(any([t.step != "late" for t in nodes.task[*]]))
  outputs:
    first:
      value: $(nodes.task[0].port)
    last:
      value: $(nodes.task[2].port)
