# Input values may bring a warning about, so only `check` says that a service has no use for such a comment.
command: check
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Server: {}
service_template:
  node_templates:
    web: { type: Server } # scarpia: allow no-target
    # warning: unused-allow
