# Simple Profile 1.3, 3.6.8: `file` and `namespace_prefix` in an import.
value: a.size = 1
-- disks.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Disk:
    properties: { size: { type: integer, default: 1 } }
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports:
- { file: disks.yaml, namespace_prefix: store }
topology_template:
  node_templates:
    a: { type: "store:Disk" }
