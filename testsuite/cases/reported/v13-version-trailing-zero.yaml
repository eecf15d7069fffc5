# Simple Profile shows two-part versions unquoted and compares them part by part, so 3.20 is newer than 3.9.1 (1.3
# 3.3.2).
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Firmware:
    derived_from: tosca.nodes.Root
    properties:
      release:
        type: version
        constraints:
          - greater_than: 3.9.1
topology_template:
  node_templates:
    firmware:
      type: Firmware
      properties:
        release: 3.20
