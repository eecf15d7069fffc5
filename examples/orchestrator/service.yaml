tosca_definitions_version: scarpia_1_1
description: A queue, and as many workers as its backlog needs. Each is a process that is started again if it dies.

imports:
- profile: scarpia.core:1.0

node_types:
  Process:
    attributes:
      pid: { type: integer }
    interfaces:
      Health: { type: Health }
      Lifecycle:
        type: Lifecycle
        operations:
          start:
            outputs:
              pid: { type: integer, mapping: [ SELF, pid ] }
          stop:
            inputs:
              pid: { type: integer, value: $(self.pid) }
    handlers:
      revive:
        event: { when: $(self.interfaces.Health.status == "down"), for: 200 ms }
        concurrency: serial
        action:
        - call_operation: Lifecycle.start

  Queue:
    derived_from: Process
    attributes:
      workers: { type: integer, default: 1 }
    events:
      measured:
        payload:
          backlog: { type: integer }
    handlers:
      resize:
        event: measured
        concurrency: serial
        action:
        - set:
            workers: $(min(3, max(1, ceil(event.backlog / 100))))

  Worker:
    derived_from: Process
    properties:
      queue_pid: { type: integer, mutability: mutable }
    handlers:
      reconnect:
        event: { changed: self.queue_pid }
        action:
        - call_operation: Lifecycle.configure

service_template:
  node_templates:
    queue:
      type: Queue
    worker:
      type: Worker
      count: $(nodes.queue.workers)
      count_range: [ 1, 3 ]
      properties:
        queue_pid: $(nodes.queue.pid)
