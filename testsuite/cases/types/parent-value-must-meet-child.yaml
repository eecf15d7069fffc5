# TOSCA 2.0, 9.4: an inherited default must meet the validation that a refinement adds, where it is used.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Disk:
    properties:
      size: { type: integer, default: 1 }
      #                               ^ error: validation-failed
  Large:
    derived_from: Disk
    properties:
      size: { validation: { $greater_than: [ $value, 100 ] } }
service_template:
  node_templates:
    large: { type: Large }
