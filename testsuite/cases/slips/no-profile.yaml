# However many of its types are used, a missing profile is one error.
-- main.yaml --
tosca_definitions_version: tosca_2_0
service_template:
  node_templates:
    machine:
      type: Compute
      #     ^^^^^^^ error: unknown-type "add `- profile: org.oasis-open.simple:2.0`"
    other:
      type: Compute
