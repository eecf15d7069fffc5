# Each of two slips gets its own error.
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
     #^^^^^ error: unknown-keyname "under `properties`"
    station:
      type: Kiosk
      properties:
        seats: 9
      city: Liège
     #^^^^ error: unknown-keyname "under `properties`"
