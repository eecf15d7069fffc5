# Simple Profile 1.3, 3.3.2.5 and 3.3.3.1: a version of zero is a version, and a range does not run backwards.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    none: { type: version, default: 0.0.0 }
    point: { type: range, default: [ 2, 2 ] }
    back: { type: range, default: [ 2, 1 ] }
    # error: invalid-literal
  node_templates:
    pot: { type: tosca.nodes.Root }
