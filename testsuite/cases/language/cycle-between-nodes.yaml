# A cycle is one of instances: the same handler may pass an event down a chain, but not around a ring.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
capability_types: { Next: {} }
relationship_types: { Feeds: {} }
node_types:
  Stage:
    capabilities: { next: Next }
    requirements:
    - next: { capability: Next, node: Stage, relationship: Feeds, count_range: [ 0, 1 ] }
    events: { flush: {}, poke: {} }
    handlers:
      pass:
        event: flush
        action:
        - emit: { event: flush, to: "self.requirements.next" }
service_template:
  node_templates:
    last:
      type: Stage
      handlers:
        back: { event: poke, action: [ emit: { event: poke, to: nodes.first } ] }
        #                                             ^^^^ error: event-cycle
    middle: { type: Stage, requirements: [ next: last ] }
    first:
      type: Stage
      requirements: [ next: middle ]
      handlers:
        forth: { event: poke, action: [ emit: { event: poke, to: nodes.last } ] }
