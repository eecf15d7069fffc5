# TOSCA 2.0, 13.2: a workflow has steps, or an implementation in another language.
-- flow.bpmn --
-- main.yaml --
tosca_definitions_version: tosca_2_0
artifact_types:
  Bpmn: {}
node_types:
  Any: {}
service_template:
  node_templates:
    any: { type: Any }
  workflows:
    both:
      steps:
        a: { target: any, activities: [ set_state: started ] }
      implementation:
     #^^^^^^^^^^^^^^ error: misplaced-keyname
        primary: { type: Bpmn, file: flow.bpmn }
