# Simple Profile 1.3, 3.6.3: a pattern must match the whole string, with any newline at its end.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    word: { type: string, default: clay, constraints: [ pattern: "[a-z]+" ] }
    line: { type: string, default: "clay\n", constraints: [ pattern: "[a-z]+" ] }
    #                              ^^^^^^^^ error: validation-failed
  node_templates:
    pot: { type: tosca.nodes.Root }
