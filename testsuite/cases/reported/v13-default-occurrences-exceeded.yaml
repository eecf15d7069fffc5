# A requirement definition without occurrences means exactly one, so a second assignment is too many (1.3 3.7.3.3).
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Buoy:
    derived_from: tosca.nodes.Root
  Boat:
    derived_from: tosca.nodes.Root
    requirements:
      - mooring:
          capability: tosca.capabilities.Node
          relationship: tosca.relationships.DependsOn
topology_template:
  node_templates:
    red:
      type: Buoy
    green:
      type: Buoy
    boat:
      type: Boat
      requirements:
        - mooring: red
        - mooring: green
        # ^^^^^^^ error: count-out-of-range
