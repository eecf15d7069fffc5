# An attribute definition may have a default of its declared type, a list included (2.0 9.5).
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Lift:
    attributes:
      stops:
        type: list
        entry_schema: integer
        default: [ 0, 3, 7 ]
service_template:
  node_templates:
    lift:
      type: Lift
