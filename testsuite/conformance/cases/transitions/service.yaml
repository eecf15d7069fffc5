tosca_definitions_version: scarpia_1_1
node_types:
  Job:
    attributes:
      phase:
        type: string
        default: queued
        transitions: { queued: [ running ], running: [ done ], done: [] }
    events:
      reported:
        payload:
          phase: { type: string }
    handlers:
      record:
        event: reported
        action:
        - set: { phase: $(event.phase) }
service_template:
  node_templates:
    job: { type: Job }
