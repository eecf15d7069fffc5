tosca_definitions_version: scarpia_1_1
node_types:
  Unit:
    attributes:
      load: { type: integer }
    events:
      measured:
        payload:
          load: { type: integer }
    handlers:
      record:
        event: measured
        action:
        - set: { load: $(event.load) }
  Board:
    properties:
      total: { type: integer }
      mean: { type: float, required: false }
      peak: { type: integer, required: false }
      busy: { type: list, entry_schema: integer }
      calm: { type: boolean }
service_template:
  node_templates:
    unit: { type: Unit, count: 3 }
    board:
      type: Board
      properties:
        total: $(sum(nodes.unit[*].load))
        mean: $(avg(nodes.unit[*].load))
        peak: $(max(nodes.unit[*].load))
        busy: $([load for load in sort(nodes.unit[*].load) if load > 2])
        calm: $(all([u.load < 5 for u in nodes.unit[*]]))
