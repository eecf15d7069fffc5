# Simple Profile 1.3, 3.6.26 and 3.6.27: a precondition on a group holds for each member, and a step says where it runs.
expect: /ir_version = "1.1"
expect: /workflows/mend/precondition/args/*/args/0/ref/entity = ["vm[0]", "web[0]"]
expect: /workflows/mend/steps/link/host = "TARGET"
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }
    web: { type: WebServer, requirements: [ host: vm ] }
  groups:
    stack: { type: tosca.groups.Root, members: [ vm, web ] }
  workflows:
    mend:
      preconditions:
      - { target: stack, condition: [ state: [ equal: started ] ] }
      steps:
        link:
          target: web
          target_relationship: host
          operation_host: TARGET
          activities: [ call_operation: Configure.add_target ]
        unlink:
          target: web
          target_relationship: host
          operation_host: SELF
          #               ^^^^ warning: nonstandard-definition
          activities: [ call_operation: Configure.remove_target ]
