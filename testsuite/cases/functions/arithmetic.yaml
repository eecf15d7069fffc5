# TOSCA 2.0, 10.2.5: a quotient is a float, and a half rounds down.
output: sum = 6
output: difference = -1.5
output: product = 24
expect: /outputs/product/type = "integer"
output: mixed = 5
expect: /outputs/mixed/type = "float"
output: quotient = 3.5
output: remainder = 1
output: round = [3, 4]
output: floor = [3, -4]
output: ceil = [4, -3]
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Any: {}
service_template:
  node_templates:
    any: { type: Any }
  outputs:
    sum: { value: { $sum: [ 1, 2, 3 ] } }
    difference: { value: { $difference: [ 1.0, 2.5 ] } }
    product: { value: { $product: [ 2, 3, 4 ] } }
    mixed: { value: { $product: [ 2, 2.5 ] } }
    quotient: { value: { $quotient: [ 7, 2 ] } }
    remainder: { value: { $remainder: [ 7, 2 ] } }
    round: { value: [ $round: [ 3.5 ], $round: [ 3.53 ] ] }
    floor: { value: [ $floor: [ 3.9 ], $floor: [ -3.1 ] ] }
    ceil: { value: [ $ceil: [ 3.1 ], $ceil: [ -3.9 ] ] }
