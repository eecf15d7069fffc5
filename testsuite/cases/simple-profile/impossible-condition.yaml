# Simple Profile 1.3, 3.6.25: a condition tests a value that the attribute's constraints forbid.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Door:
    attributes:
      position: { type: string, constraints: [ valid_values: [ opened, closed ] ] }
topology_template:
  node_templates:
    door: { type: Door }
  workflows:
    shut:
      preconditions:
      - target: door
        condition:
        - position: [ equal: opend ]
        #                    ^^^^^ warning: impossible-comparison "`opened`"
        - position: [ valid_values: [ opened, closed ] ]
      steps:
        start: { target: door, activities: [ set_state: started ] }
