# A timestamp follows RFC 3339 and so needs Z or a numeric offset (2.0 9.1.2.1).
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Permit:
    properties:
      expires:
        type: timestamp
service_template:
  node_templates:
    permit:
      type: Permit
      properties:
        expires: "2033-04-18T09:30:00"
        #        ^^^^^^^^^^^^^^^^^^^^^ error: invalid-literal
