# Simple Profile 1.3, 7.1: a service's own `deploy` takes the place of the generated one.
expect: /workflows/deploy/steps/*/tasks/0/activities/0/set_state = ["started"]
absent: /workflows/undeploy
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }
  workflows:
    deploy:
      steps:
        only: { target: vm, activities: [ set_state: started ] }
    again:
      steps:
        up: { activities: [ inline: deploy ] }
