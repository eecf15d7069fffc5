# A count that changes needs a range with an end, cannot read its own instances, and is no secret.
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  It:
    attributes:
      wanted: { type: integer, default: 1 }
service_template:
  inputs:
    secret: { type: integer, sensitive: true }
  node_templates:
    boss: { type: It }
    no_range:
      type: It
      count: $(nodes.boss.wanted)
      # error: depends-on-mutable "count_range"
    no_end:
      type: It
      count: $(nodes.boss.wanted)
      count_range: [ 1, UNBOUNDED ]
      # error: count-out-of-range
    feeds_itself:
      type: It
      count: $(sum(nodes.feeds_itself[*].wanted))
      # error: event-cycle
      count_range: [ 1, 3 ]
    own_state:
      type: It
      count: $(self.wanted)
      # error: invalid-path
      count_range: [ 1, 3 ]
    hidden:
      type: It
      count: $(inputs.secret)
      # error: type-mismatch
      count_range: [ 1, 3 ]
    led_by_first:
      type: It
      count: $(nodes.led_by_first[0].wanted)
      count_range: [ 1, 3 ]
