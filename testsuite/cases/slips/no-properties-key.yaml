# Values that stand right under a capability are one error.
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
          num_cpus: 8
         #^^^^^^^^ error: unknown-keyname "add `properties:`"
          disk_size: 20 GB
