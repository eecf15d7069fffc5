# TOSCA 2.0, 8.2.1 and 9.4: a derived capability type and a refinement made on the way must agree.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Even: { derived_from: integer }
  Odd: { derived_from: integer }
capability_types:
  Tap:
    properties:
      bore: { type: integer }
      flow: { type: integer }
      side: { type: string }
  HotTap:
    derived_from: Tap
    properties:
      bore: { value: 15 }
      flow: { type: Even }
      side: { value: left }
node_types:
  Sink:
    capabilities:
      tap:
        type: Tap
        properties:
          bore: { value: 22 }
          #              ^^ error: fixed-value
          flow: { type: Odd }
          #             ^^^ error: invalid-refinement
          side: { value: left }
  KitchenSink: { derived_from: Sink, capabilities: { tap: HotTap } }
