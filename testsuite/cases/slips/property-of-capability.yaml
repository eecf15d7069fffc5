# The type knows which of its capabilities has the property.
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- profile: org.oasis-open.simple:2.0
service_template:
  node_templates:
    machine:
      type: Compute
      properties:
        disk_size: 20 GB
       #^^^^^^^^^ error: unknown-property "its capability `host` has one"
