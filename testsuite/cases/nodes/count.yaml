# TOSCA 2.0, 14.1 and 14.2: `count` makes instances, and `$node_index` tells them apart.
expect: /nodes/*/id = ["site[0]", "site[1]", "site[2]"]
expect: /nodes/*/properties/city/value = ["Oslo", "Rome", "Lima"]
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Site:
    properties: { city: { type: string } }
service_template:
  inputs:
    cities: { type: list, entry_schema: string, default: [ Oslo, Rome, Lima ] }
  node_templates:
    site:
      type: Site
      count: { $length: [ { $get_input: cities } ] }
      properties:
        city: { $get_input: [ cities, $node_index ] }
    none: { type: Site, count: 0, properties: { city: Troy } }
