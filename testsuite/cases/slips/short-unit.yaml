# `Mi` is as near to `MB` as to `MiB`, and only one of them has its size.
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- profile: org.oasis-open.simple:2.0
service_template:
  node_templates:
    machine:
      type: Compute
      capabilities:
        host:
          properties:
            mem_size: 512Mi
            #         ^^^^^ error: unknown-unit "did you mean `MiB`?"
            disk_size: 20 G
            #          ^^^^ error: unknown-unit "did you mean `GB`?"
