# A template that has slid into the one before is one error, though other templates name it.
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- profile: org.oasis-open.simple:2.0
service_template:
  node_templates:
    machine:
      type: Compute
      engine:
     #^^^^^^ error: unknown-keyname "under `node_templates`"
        type: SoftwareComponent
        requirements:
        - host: machine
    monitor:
      type: SoftwareComponent
      requirements:
      - dependency: engine
