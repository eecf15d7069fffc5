tosca_definitions_version: scarpia_1_1
interface_types:
  Lifecycle:
    operations:
      create: {}
      delete: {}
  Care:
    operations:
      greet: {}
      drain: {}
node_types:
  Scaler:
    attributes:
      wanted: { type: integer, default: 1 }
    events:
      resized:
        payload:
          to: { type: integer }
    handlers:
      resize:
        event: resized
        action:
        - set: { wanted: $(event.to) }
  Worker:
    attributes:
      jobs: { type: integer, default: 0 }
    interfaces:
      Lifecycle: { type: Lifecycle }
      Care: { type: Care }
    events:
      worked: {}
    handlers:
      count:
        event: worked
        concurrency: serial
        action:
        - set: { jobs: $(self.jobs + 1) }
      greet:
        event: created
        action:
        - call_operation: Care.greet
      drain:
        event: deleted
        condition: $(self.jobs > 0)
        action:
        - call_operation: Care.drain
  Board:
    properties:
      jobs: { type: list, entry_schema: integer }
service_template:
  node_templates:
    scaler: { type: Scaler }
    worker:
      type: Worker
      count: $(nodes.scaler.wanted)
      count_range: [ 1, 3 ]
    board:
      type: Board
      properties:
        jobs: $(nodes.worker[*].jobs)
