tosca_definitions_version: scarpia_1_1
node_types:
  Unit:
    attributes:
      warned: { type: boolean, default: false }
      fresh: { type: boolean, default: false }
      probed: { type: boolean, default: false }
    events:
      patched: {}
    handlers:
      warn:
        event: patched
        rollout: false
        action:
        - set: { warned: true }
      restart:
        event: patched
        action:
        - set: { fresh: true }
      probe:
        event: { every: 45 s }
        rollout: false
        action:
        - set: { probed: true }
service_template:
  node_templates:
    unit:
      type: Unit
      count: 2
      rollout: { batch: 1, pause: 1 m }
