# Tolerated in 2.0: `scalar-unit.size`, and the keynames of 1.3.
value: a.size = {"value": 1024, "unit": "B"}
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Port: { valid_source_types: [ Disk ] }
  #       ^^^^^^^^^^^^^^^^^^ warning: foreign-keyname "valid_source_node_types"
node_types:
  Disk:
    properties:
      size: { type: scalar-unit.size, default: 1 KiB }
      #             ^^^^^^^^^^^^^^^^ warning: nonstandard-type
topology_template:
#< warning: foreign-keyname "service_template"
  node_templates:
    a: { type: Disk }
