# A batch is a count or a percentage, and a pause has its own units.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
node_types:
  Unit: {}
service_template:
  node_templates:
    fine: { type: Unit, count: 7, rollout: { batch: 30%, pause: 500 ms, max_failures: 0 } }
    empty: { type: Unit, rollout: { batch: 0 } }
    #                                      ^ error: type-mismatch
    excess: { type: Unit, rollout: { batch: 120% } }
    #                                       ^^^^ error: type-mismatch
    slow: { type: Unit, rollout: { pause: 2 weeks } }
    #                                     ^^^^^^^ error: type-mismatch
    negative: { type: Unit, rollout: { max_failures: -1 } }
    #                                                ^^ error: type-mismatch
