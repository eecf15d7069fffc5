tosca_definitions_version: scarpia_1_0
description: Handlers of a node's own changes and of another's, conditions, and the failure budget.

interface_types:
  Lifecycle:
    inputs:
      log: { type: string }
    operations:
      create: {}
      configure: {}
      react: { inputs: { a: { type: integer, required: false }, b: { type: integer, required: false } } }
      alert: {}

node_types:
  Base:
    interfaces:
      Lifecycle:
        type: Lifecycle
        inputs:
          log: { type: string, value: $(inputs.log) }
        operations:
          configure: note.sh
          react: note.sh
          alert: note.sh
  Source:
    derived_from: Base
    properties:
      size: { type: integer }
    attributes:
      resizes: { type: integer, default: 0 }
    handlers:
      grow:
        event: { changed: self.size }
        condition: $(event.new > event.old)
        concurrency: serial
        action:
        - set:
            resizes: $(self.resizes + 1)
        - call_operation:
            operation: Lifecycle.react
            inputs:
              a: $(self.resizes)

service_template:
  inputs:
    log: { type: string }
    size: { type: integer, default: 1 }
  node_templates:
    source:
      type: Source
      properties:
        size: $(inputs.size)
    pair:
      type: Base
      count: 2
      interfaces:
        Lifecycle:
          operations:
            create: meet.sh
    observer:
      type: Base
      count: 4
      rollout: { batch: 1, max_failures: 1 }
      handlers:
        follow:
          event: { changed: nodes.source.size }
          action:
          - call_operation:
              operation: Lifecycle.react
              inputs:
                a: $(event.old)
                b: $(event.new)
          on_failure:
          - call_operation: Lifecycle.alert
