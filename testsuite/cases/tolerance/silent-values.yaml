# Silent in 1.x: forms of values and names that are legal, or harmless and universal.
options: --strict
value: a.release = "1.10"
value: a.size = {"value": 2000000000, "unit": "B"}
value: a.ratio = 2
value: a.answer = "yes"
value: a.loose = [1, "a"]
absent: /nodes/a[0]/properties/unset/value
expect: /nodes/*/type = ["tosca.nodes.Mine", "tosca.nodes.Compute", "tosca.nodes.Compute"]
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
metadata:
  tags: [ a, b ]
  build: 7
  date: 2024-01-01
imports:
data_types:
node_types:
  tosca.nodes.Mine:
    version: 1.10
    attributes:
    properties:
      release: { type: version, default: 1.10 }
      size: { type: scalar-unit.size, default: 2gb }
      ratio: { type: float, default: 2 }
      answer: { type: string, default: yes }
      names: { type: list, entry_schema: string, default: [ a ] }
      loose: { type: list, default: [ 1, a ] }
      unset: { type: string, required: false, default: null }
topology_template:
  inputs:
  node_templates:
    a: { type: tosca.nodes.Mine, properties: }
    b: { type: Compute }
    c: { type: "tosca:Compute" }
