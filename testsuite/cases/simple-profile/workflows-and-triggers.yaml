# Simple Profile 1.3, 3.6.22 and 3.8.7: conditions of the older grammar become expressions.
expect: /workflows/mend/precondition/call = "equal"
expect: /workflows/mend/steps/start/tasks/0/activities/0/call_operation/operation = "start"
expect: /nodes/vm[0]/handlers/policy:watch.down/condition/call = "equal"
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }
  workflows:
    mend:
      preconditions:
      - target: vm
        condition:
        - state: [ equal: error ]
      steps:
        start: { target: vm, activities: [ call_operation: Standard.start ] }
  policies:
  - watch:
      type: tosca.policies.Root
      targets: [ vm ]
      triggers:
        down:
          event: outage
          condition:
          - state: [ equal: started ]
          action: [ inline: mend ]
