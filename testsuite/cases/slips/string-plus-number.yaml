# The number is blamed, on whichever side it is.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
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
        seats: 4
        city: $("Zone " + self.seats + " east")
        #                 ^^^^^^^^^^ error: type-mismatch "`concat`"
  outputs:
    sign:
      type: string
      value: $(nodes.corner.seats + " seats")
      #        ^^^^^^^^^^^^^^^^^^ error: type-mismatch "this is an integer"
