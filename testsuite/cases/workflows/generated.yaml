# Simple Profile 1.3, 7.1 and 7.3.4.1: `deploy` and `undeploy` exist with no definition, and inlining needs no target.
expect: /ir_version = "1.0"
expect: /workflows/renew/steps/down/tasks = [{"entity": "vm[0]", "activities": [{"inline": {"workflow": "undeploy"}}]}]
expect: /workflows/deploy/steps/vm[0]/on_success = ["web[0]"]
expect: /workflows/undeploy/steps/web[0]/on_success = ["vm[0]"]
expect: /workflows/deploy/steps/web[0]/tasks = [{"entity": "web[0]", "activities": [{"delegate": {"workflow": "deploy"}}]}]
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    web: { type: WebServer, requirements: [ host: vm ] }
    vm: { type: Compute }
  workflows:
    renew:
      steps:
        down: { activities: [ inline: undeploy ], on_success: up }
        up: { target: web, activities: [ inline: deploy ] }
