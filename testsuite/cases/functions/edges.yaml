# TOSCA 2.0, 9.1 and 10.2: bytes are counted decoded, an unknown offset is UTC, two qualifiers have no order, text is
# Unicode, and a scalar keeps its type in arithmetic.
output: bytes = 3
output: instant = true
output: branches = [false, false]
output: runes = "b"
output: empty = ""
output: half = {"unit": "B", "value": 3}
output: rest = {"unit": "B", "value": 1}
output: negative_half = -4
output: hexadecimal = 31
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Size: { derived_from: scalar, data_type: integer, units: { B: 1 } }
node_types:
  Box:
    properties:
      size: { type: Size, default: 7 B }
      count: { type: integer, default: 3 }
      sides: { type: list, entry_schema: integer, default: [ 1, 2 ] }
      marks: { type: map, entry_schema: integer, default: { a: 1 } }
      seal: { type: bytes, default: YWJj }
      packed: { type: timestamp, default: "2030-01-01T00:00:00-00:00" }
      model: { type: version, default: 1.0.0.red }
service_template:
  node_templates:
    box: { type: Box }
  outputs:
    bytes: { value: { $length: [ $get_property: [ box, seal ] ] } }
    instant: { value: { $equal: [ $get_property: [ box, packed ], "2030-01-01T01:00:00+01:00" ] } }
    branches:
      value:
      - $less_than: [ $get_property: [ box, model ], 1.0.0.blue ]
      - $greater_than: [ $get_property: [ box, model ], 1.0.0.blue ]
    runes: { value: { $token: [ aéb, é, 1 ] } }
    empty: { value: { $token: [ "a::b", ":", 1 ] } }
    half: { value: { $quotient: [ $get_property: [ box, size ], 2 ] } }
    rest: { value: { $remainder: [ $get_property: [ box, size ], 2 ] } }
    negative_half: { value: { $round: [ -3.5 ] } }
    hexadecimal: { type: integer, value: 0x1F }
