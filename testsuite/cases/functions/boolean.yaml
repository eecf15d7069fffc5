# TOSCA 2.0, 10.2.2.1 and 10.2.2.2. Each list holds a true call, then a false one.
output: and = [true, false]
output: or = [true, false]
output: not = [true, false]
output: xor = [true, false]
output: equal = [true, false]
output: greater_than = [true, false]
output: greater_or_equal = [true, false]
output: less_than = [true, false]
output: less_or_equal = [true, false]
output: valid_values = [true, false]
output: matches = [true, false]
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Any: {}
service_template:
  node_templates:
    any: { type: Any }
  outputs:
    and: { value: [ $and: [ true, true, true ], $and: [ true, false ] ] }
    or: { value: [ $or: [ false, false, true ], $or: [ false, false ] ] }
    not: { value: [ $not: [ false ], $not: [ true ] ] }
    xor: { value: [ $xor: [ true, false ], $xor: [ true, true ] ] }
    equal: { value: [ $equal: [ [ 1, 2 ], [ 1, 2 ] ], $equal: [ a, b ] ] }
    greater_than: { value: [ $greater_than: [ 10, 9 ], $greater_than: [ 2, 2 ] ] }
    greater_or_equal: { value: [ $greater_or_equal: [ 2.5, 2.5 ], $greater_or_equal: [ a, b ] ] }
    less_than: { value: [ $less_than: [ "10", "9" ], $less_than: [ 2, 2 ] ] }
    less_or_equal: { value: [ $less_or_equal: [ 2, 2 ], $less_or_equal: [ 3, 2 ] ] }
    valid_values: { value: [ $valid_values: [ b, [ a, b ] ], $valid_values: [ 3, [ 1, 2 ] ] ] }
    matches: { value: [ $matches: [ abc, "b+" ], $matches: [ abc, "^b" ] ] }
