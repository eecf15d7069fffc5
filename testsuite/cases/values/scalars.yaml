# TOSCA 2.0, 9.1.2.2 and 10.2.5: a scalar is stored, compared and computed in its canonical unit.
value: a.mass = {"value": 2500, "unit": "g"}
value: a.bare = {"value": 1000, "unit": "g"}
value: a.rate = {"value": 16384, "unit": "bps"}
output: sum = {"value": 3000, "unit": "g"}
output: difference = {"value": 1500, "unit": "g"}
output: product = {"value": 5000, "unit": "g"}
output: quotient = {"value": 625, "unit": "g"}
output: remainder = {"value": 384, "unit": "bps"}
output: same = true
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Mass:
    derived_from: scalar
    units: { g: 1 }
    prefixes: { m: 0.001, "": 1, k: 1000 }
  Rate:
    derived_from: scalar
    data_type: integer
    units: { bits/s: 1, bps: 1, Kibps: 1024 }
    canonical_unit: bps
node_types:
  Probe:
    properties:
      mass: { type: Mass, default: 2.5 kg, validation: { $greater_than: [ $value, 900 g ] } }
      bare: { type: Mass, default: 1e3 g }
      rate: { type: Rate, default: 0x10 Kibps }
service_template:
  node_templates:
    a: { type: Probe }
  outputs:
    sum: { value: { $sum: [ { $get_property: [ a, mass ] }, 500 g ] } }
    difference: { value: { $difference: [ { $get_property: [ a, mass ] }, 1 kg ] } }
    product: { value: { $product: [ { $get_property: [ a, mass ] }, 2 ] } }
    quotient: { value: { $quotient: [ { $get_property: [ a, mass ] }, 4 ] } }
    remainder: { value: { $remainder: [ { $get_property: [ a, rate ] }, 1000 ] } }
    same: { value: { $equal: [ { $get_property: [ a, bare ] }, 1 kg ] } }
