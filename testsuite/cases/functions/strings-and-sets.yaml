# TOSCA 2.0, 10.2.3 and 10.2.4.
output: length = [4, 2, 1]
output: concat_text = "a-b"
output: concat_lists = [1, 2, 2]
output: join = ["a, b", "ab"]
output: token = ["a", "c"]
output: union = [1, 2, 3]
output: distinct = ["a"]
output: intersection = [2, 3]
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Any: {}
service_template:
  node_templates:
    any: { type: Any }
  outputs:
    length: { value: [ $length: [ café ], $length: [ [ a, b ] ], $length: [ { a: 1 } ] ] }
    concat_text: { value: { $concat: [ a, "-", b ] } }
    concat_lists: { value: { $concat: [ [ 1, 2 ], [ 2 ] ] } }
    join: { value: [ $join: [ [ a, b ], ", " ], $join: [ [ a, b ] ] ] }
    token: { value: [ $token: [ "a:b", ":", 0 ], $token: [ "a:b/c", ":/", 2 ] ] }
    union: { value: { $union: [ [ 1, 2 ], [ 2, 3 ] ] } }
    distinct: { value: { $union: [ [ a, a ] ] } }
    intersection: { value: { $intersection: [ [ 1, 2, 3, 2 ], [ 2, 3, 4 ] ] } }
