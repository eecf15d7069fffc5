# No comment allows an error. While there is one, later checks may not have run, so other comments are not judged.
-- main.yaml --
tosca_definitions_version: tosca_2_0
service_template:
  node_templates:
    web:
      type: Server # scarpia: allow unknown-type
      # error: unknown-type
      # warning: unused-allow "cannot be allowed"
      properties: { port: "80" } # scarpia: allow quoted-number
