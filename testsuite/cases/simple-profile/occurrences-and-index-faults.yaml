# Simple Profile 1.3, 2.20: the count lies within `occurrences`, and `INDEX` needs a node and an entry.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Site: { properties: { city: { type: string, required: false } } }
topology_template:
  inputs:
    cities: { type: list, entry_schema: string, default: [ Oslo ] }
  node_templates:
    many: { type: Site, occurrences: [ 1, 2 ], instance_count: 3 }
    #                                                          ^ error: count-out-of-range "at most 2"
    few: { type: Site, occurrences: [ 1, 2 ], instance_count: 0 }
    #                                                         ^ error: count-out-of-range "at least 1"
    beyond: { type: Site, occurrences: [ 2, 2 ], properties: { city: { get_input: [ cities, INDEX ] } } }
    #                                                                                       ^^^^^ error: invalid-path
  outputs:
    city: { value: { get_input: [ cities, INDEX ] } }
    #                                     ^^^^^ error: invalid-path "inside a node"
