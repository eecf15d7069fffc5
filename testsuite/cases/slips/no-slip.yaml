# Errors that no slip explains stay as they are, though they would go if their keys moved into `metadata`.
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
      metadata:
        owner: town
      properties:
        city: Ghent
        seats: many
        #      ^^^^ error: type-mismatch
        colour: red
       #^^^^^^ error: unknown-property
