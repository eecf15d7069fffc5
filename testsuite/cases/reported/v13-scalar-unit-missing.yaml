# A scalar-unit value must have both a number and a unit (1.3 3.3.6.2).
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Timer:
    derived_from: tosca.nodes.Root
    properties:
      delay:
        type: scalar-unit.time
        constraints:
          - greater_or_equal: 1 s
topology_template:
  node_templates:
    timer:
      type: Timer
      properties:
        delay: 45
        #      ^^ error: invalid-literal
