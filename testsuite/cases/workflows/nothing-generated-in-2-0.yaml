# TOSCA 2.0, 13.2.2 and 13.2.3.4: every step has a target, and only a workflow of the service can be inlined.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Oven: {}
service_template:
  node_templates:
    oven: { type: Oven }
  workflows:
    rest: {}
    renew:
      steps:
        wait: { activities: [ inline: rest ] }
       #^^^^ error: missing-keyname
        up: { target: oven, activities: [ inline: deploy ] }
        #                                         ^^^^^^ error: unknown-workflow
