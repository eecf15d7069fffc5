tosca_definitions_version: scarpia_1_1
capability_types:
  Work: {}
relationship_types:
  Uses: {}
node_types:
  Scaler:
    attributes:
      wanted: { type: integer, default: 0 }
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
    capabilities:
      work: Work
  Client:
    properties:
      served_by: { type: list, entry_schema: string }
    requirements:
    - worker: { capability: Work, node: Worker, relationship: Uses, count_range: [ 0, 2 ] }
service_template:
  node_templates:
    scaler: { type: Scaler }
    worker:
      type: Worker
      count: $(nodes.scaler.wanted)
      count_range: [ 0, 2 ]
    client:
      type: Client
      properties:
        served_by: $([w for w in self.requirements.worker])
      requirements:
      - worker: { node: worker, count: 2, optional: true }
