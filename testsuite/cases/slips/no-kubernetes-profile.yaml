# The usual prefix tells which profile is missing.
-- main.yaml --
tosca_definitions_version: scarpia_1_1
service_template:
  node_templates:
    settings:
      type: k8s:ConfigMap
      #     ^^^^^^^^^^^^^ error: unknown-namespace "scarpia.kubernetes"
    token:
      type: k8s:Secret
