# The parser stops at the next section, and the error is on the one that has slid out.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Kiosk:
    properties:
      city: { type: string }
      seats: { type: integer }
service_template:
  description: One kiosk.
node_templates:
#< error: yaml-syntax "under `service_template`"
    corner:
      type: Kiosk
      properties: { city: Ghent, seats: 4 }
  outputs:
    city: { type: string, value: Ghent }
