# An index that only run time knows counts the instances whose value is unset too.
options: --defer which
expect: /outputs/o/expr/args/0 = {"literal": [null, 1]}
-- main.yaml --
tosca_definitions_version: scarpia_1_0
node_types:
  It:
    properties:
      rank: { type: integer, required: false }
service_template:
  inputs:
    which: { type: integer }
  node_templates:
    n:
      type: It
      count: 2
      properties:
        rank: $(if node_index() > 0 then node_index() else null)
  outputs:
    o:
      value: $(nodes.n[inputs.which].rank)
