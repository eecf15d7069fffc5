# TOSCA 2.0, 10.2.2.3. Each list holds a true call, then a false one.
output: has_suffix = [true, false]
output: has_prefix = [true, false]
output: contains_text = [true, false]
output: contains_list = [true, false]
output: has_entry = [true, false]
output: has_key = [true, false]
output: has_all_entries = [true, false]
output: has_all_keys = [true, false]
output: has_any_entry = [true, false]
output: has_any_key = [true, false]
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Any: {}
service_template:
  node_templates:
    any: { type: Any }
  outputs:
    has_suffix: { value: [ $has_suffix: [ abc, bc ], $has_suffix: [ abc, ab ] ] }
    has_prefix: { value: [ $has_prefix: [ [ 1, 2 ], [ 1 ] ], $has_prefix: [ abc, bc ] ] }
    contains_text: { value: [ $contains: [ abc, b ], $contains: [ abc, ac ] ] }
    contains_list: { value: [ $contains: [ [ 1, 2, 3 ], [ 2, 3 ] ], $contains: [ [ 1, 2, 3 ], [ 1, 3 ] ] ] }
    has_entry: { value: [ $has_entry: [ { a: x }, x ], $has_entry: [ { a: x }, a ] ] }
    has_key: { value: [ $has_key: [ { a: x }, a ], $has_key: [ { a: x }, x ] ] }
    has_all_entries: { value: [ $has_all_entries: [ [ 1, 2 ], [ 2, 1 ] ], $has_all_entries: [ [ 1 ], [ 1, 2 ] ] ] }
    has_all_keys: { value: [ $has_all_keys: [ { a: 1, b: 2 }, [ b ] ], $has_all_keys: [ { a: 1 }, [ a, b ] ] ] }
    has_any_entry: { value: [ $has_any_entry: [ [ 1, 2 ], [ 2, 3 ] ], $has_any_entry: [ [ 1 ], [ 2 ] ] ] }
    has_any_key: { value: [ $has_any_key: [ { a: 1 }, [ b, a ] ], $has_any_key: [ { a: 1 }, [ b ] ] ] }
