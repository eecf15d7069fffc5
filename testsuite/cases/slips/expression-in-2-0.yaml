# The cure is the dialect, once for the file. `$$` would give the text of the expression.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Kiosk:
    properties:
      city: { type: string }
      seats: { type: integer }
service_template:
  inputs:
    city: { type: string, default: Ghent }
  node_templates:
    corner:
      type: Kiosk
      properties:
        city: $(inputs.city)
        #     ^^^^^^^^^^^^^^ error: invalid-call "scarpia_1_0"
        seats: $(2 + 2)
