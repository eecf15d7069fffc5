# TOSCA 2.0, 13.2: a step has a task for each instance of its target, and each kind of activity.
expect: /workflows/restart/steps/stop/on_success = ["start"]
expect: /workflows/restart/steps/stop/tasks/*/entity = ["web[0]", "web[1]"]
expect: /workflows/restart/steps/stop/tasks/0/activities/0/call_operation/operation = "stop"
expect: /workflows/restart/steps/start/tasks/0/activities/0/inline/workflow = "boot"
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Admin:
    operations:
      stop:
        inputs: { grace: { type: integer } }
node_types:
  Server:
    attributes: { up: { type: boolean } }
    interfaces:
      Admin: { type: Admin }
service_template:
  node_templates:
    web: { type: Server, count: 2 }
  workflows:
    boot:
      steps:
        all: { target: web, activities: [ delegate: deploy ] }
    restart:
      inputs:
        grace: { type: integer, default: 5 }
      precondition: { $equal: [ { $get_attribute: [ web, 0, up ] }, true ] }
      steps:
        stop:
          target: web
          activities:
          - call_operation: { operation: Admin.stop, inputs: { grace: { $get_input: grace } } }
          - set_state: stopped
          on_success: [ start ]
        start: { target: web, activities: [ inline: boot ] }
