# Simple Profile 1.3, 2.20: `occurrences` bounds the number of instances, and `INDEX` is the index of each.
expect: /nodes/*/id = ["optional[0]", "pair[0]", "pair[1]", "site[0]", "site[1]"]
value: site[0].city = "Oslo"
value: site[1].city = "Lima"
value: pair[1].city = "Kyiv"
value: optional.city = "Rome"
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Site: { properties: { city: { type: string } } }
topology_template:
  inputs:
    cities: { type: list, entry_schema: string, default: [ Oslo, Lima ] }
    untyped: { default: [ Bern, Kyiv ] }
    by_key: { type: map, entry_schema: string, default: { INDEX: Rome } }
  node_templates:
    site:
      type: Site
      occurrences: [ 1, UNBOUNDED ]
      instance_count: 2
      properties: { city: { get_input: [ cities, INDEX ] } }
    pair:
      type: Site
      occurrences: [ 2, 4 ]
      properties: { city: { get_input: [ untyped, INDEX ] } }
    optional:
      type: Site
      occurrences: [ 0, 4 ]
      properties: { city: { get_input: [ by_key, INDEX ] } }
    none: { type: Site, occurrences: [ 0, 0 ], properties: { city: Nuuk } }
