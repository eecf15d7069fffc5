tosca_definitions_version: scarpia_1_1
imports:
- profile: scarpia.core:1.0
node_types:
  Pool:
    attributes:
      wanted: { type: integer, default: 2 }
      address: { type: string }
      ticks: { type: integer, default: 0 }
    capabilities:
      feature: Feature
    interfaces:
      Lifecycle:
        type: Lifecycle
        operations:
          create:
            outputs:
              address: [ SELF, address ]
    events:
      resized:
        payload:
          to: { type: integer }
      moved:
        payload:
          address: { type: string }
    handlers:
      resize:
        event: resized
        concurrency: serial
        action:
        - call_operation: Lifecycle.configure
        - set:
            wanted: $(event.to)
      follow:
        event: moved
        concurrency: serial
        action:
        - set:
            address: $(event.address)
      tick:
        event: { every: 1 m }
        concurrency: serial
        action:
        - set:
            ticks: $(self.ticks + 1)
  Worker:
    properties:
      peer: { type: string, mutability: mutable }
    requirements:
    - pool: { capability: Feature, node: Pool, relationship: DependsOn, count_range: [ 1, 1 ] }
    interfaces:
      Lifecycle: { type: Lifecycle }
    handlers:
      reconnect:
        event: { changed: self.peer }
        action:
        - call_operation: Lifecycle.configure
service_template:
  node_templates:
    pool: { type: Pool }
    worker:
      type: Worker
      count: $(nodes.pool.wanted)
      count_range: [ 0, 4 ]
      rollout: { batch: 1, pause: 10 s }
      properties:
        peer: $(self.requirements.pool.target.address)
      requirements:
      - pool: pool
