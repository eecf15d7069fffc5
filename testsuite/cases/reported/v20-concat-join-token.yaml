# String functions nest, $token splits on each given character and counts from zero, and the $join delimiter is optional
# (2.0 10.2.3).
output: tag = "aisle=up+left"
output: glued = "sundial"
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Parcel:
    properties:
      route:
        type: string
service_template:
  node_templates:
    parcel:
      type: Parcel
      properties:
        route: "depot-7/aisle"
  outputs:
    tag:
      type: string
      value:
        $concat:
          - $token: [ { $get_property: [ parcel, route ] }, "-/", 2 ]
          - "="
          - $join: [ [ up, left ], "+" ]
    glued:
      type: string
      value: { $join: [ [ sun, dial ] ] }
