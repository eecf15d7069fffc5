# A property that has slid out of `properties` is one error, and not also a missing property.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Kiosk:
    properties:
      city: { type: string }
      seats: { type: integer }
service_template:
  node_templates:
    corner:
      type: Kiosk
      properties:
        city: Ghent
      seats: 4
     #^^^^^ error: unknown-keyname "to put it under `properties`, indent it 2 spaces more"
