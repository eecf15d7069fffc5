# The keyname table alone cannot tell: `attributes` could be the name of a property.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Kiosk:
    properties:
      city: { type: string }
      seats: { type: integer }
      attributes:
# error: missing-keyname "to put it under `Kiosk`"
        visitors: { type: integer }
        queue: { type: integer }
