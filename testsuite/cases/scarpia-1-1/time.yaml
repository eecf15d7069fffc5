# Durations, arithmetic on timestamps, and timers.
output: earlier = "2029-12-02T00:00:00Z"
output: between = {"value": 86400000, "unit": "ms"}
expect: /requires = ["immediate", "time", "timers"]
expect: /nodes/it[0]/handlers/renew/event/expr/call = "shift"
expect: /nodes/it[0]/handlers/renew/reads = [{"entity": "it[0]", "attribute": "expires"}]
expect: /nodes/it[0]/handlers/probe/event = {"kind": "every", "duration_ms": 5400000}
expect: /nodes/it[0]/handlers/probe/immediate = true
expect: /nodes/it[0]/rollout/pause_ms = 5400000
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  It:
    properties:
      period: { type: duration, default: 1.5 h }
    attributes:
      expires: { type: timestamp }
      age: { type: duration }
    rollout: { batch: 1, pause: $(self.period) }
    handlers:
      renew:
        event: { at: $(self.expires - 30 d) }
        concurrency: serial
        action:
        - set: { expires: $(now() + 2 * 45 d) }
      probe:
        event: { every: $(self.period) }
        rollout: false
        condition: $(now() - self.expires > 5 m)
        action:
        - set: { age: $(now() - self.expires) }
service_template:
  inputs:
    day: { type: timestamp, default: "2030-01-01" }
  node_templates:
    it: { type: It }
  outputs:
    earlier: { value: $(inputs.day - 30 d) }
    between: { value: $("2030-01-02" - inputs.day) }
