# A declared function or type wins over one that `scarpia_1_1` has added.
expect: /outputs/o/expr/function = "max"
expect: /outputs/own/type = "duration"
expect: /ir_version = "1.0"
-- main.yaml --
tosca_definitions_version: scarpia_1_1
data_types:
  duration: { derived_from: string }
functions:
  max:
    signatures:
    - { arguments: [ string ], result: string }
node_types:
  It: {}
service_template:
  node_templates:
    it: { type: It }
  outputs:
    o: { value: $(max("a")) }
    own: { type: duration, value: long }
