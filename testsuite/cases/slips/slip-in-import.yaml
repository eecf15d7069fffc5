# A slip in an imported file is one error there, and none where its types are used.
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- kiosk.yaml
service_template:
  node_templates:
    corner:
      type: Kiosk
    market:
      type: Stall
-- kiosk.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Stall:
    description: Has no roof.
    Kiosk:
# error: unknown-keyname "under `node_types`"
      derived_from: Stall
