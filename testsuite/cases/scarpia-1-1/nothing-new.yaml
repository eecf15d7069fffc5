# A file that uses nothing new keeps IR 1.0. A known count is held within its range, and an unset one is the lower bound.
expect: /ir_version = "1.0"
expect: /nodes/*/id = ["a[0]", "a[1]", "b[0]", "b[1]", "c[0]"]
output: names = ["a[1]"]
output: total = 6
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  It:
    properties:
      rank: { type: integer, default: $(node_index()) }
service_template:
  inputs:
    size: { type: integer, required: false, default: 1 }
  node_templates:
    a: { type: It, count: 2, count_range: [ 1, 9 ] }
    b: { type: It, count: 5, count_range: [ 1, 2 ] }
    #                     ^ warning: count-out-of-range
    c: { type: It, count_range: [ 0, UNBOUNDED ] }
  outputs:
    names:
      value: $([it for it in nodes.a[*] if it.rank > 0])
    total:
      value: $(sum([x * 2 for x in [1, 2]]))
