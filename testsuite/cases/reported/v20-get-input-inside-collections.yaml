# A function may stand wherever a value is expected, map and list entries included, and $get_input may select into its
# input (2.0 10.1, 10.2.1.1).
value: menu.courses = {"first": ["bread", "leek"], "last": ["sorbet"]}
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Menu:
    properties:
      courses:
        type: map
        entry_schema:
          type: list
          entry_schema: string
service_template:
  inputs:
    soup:
      type: string
      default: leek
    sweets:
      type: list
      entry_schema: string
      default: [ tart, sorbet ]
  node_templates:
    menu:
      type: Menu
      properties:
        courses:
          first: [ bread, { $get_input: soup } ]
          last: [ { $get_input: [ sweets, 1 ] } ]
