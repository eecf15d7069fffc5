# A file that is imported as a profile.
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- profile: kiosk.yaml
#          ^^^^^^^^^^ error: unknown-profile "imported with `url:`"
-- kiosk.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Kiosk:
    properties:
      city: { type: string }
      seats: { type: integer }
