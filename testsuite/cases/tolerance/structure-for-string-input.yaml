# Simple Profile files declare an operation's input as a string, and pass it a list or a map.
expect: /nodes/shop[0]/interfaces/Standard/operations/create/inputs/goods/value = ["tea"]
expect: /nodes/shop[0]/interfaces/Standard/operations/create/inputs/goods/type = "list"
expect: /nodes/shop[0]/interfaces/Standard/operations/create/inputs/hours/value = {"open": 9}
expect: /nodes/shop[0]/interfaces/Standard/operations/create/inputs/first/value = "tea"
expect: /nodes/shop[0]/interfaces/Till/operations/open/inputs/coins/expr = {"literal": [1, 2]}
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
interface_types:
  Till:
    operations:
      open: { inputs: { coins: { type: string } } }
node_types:
  Shop:
    properties:
      goods: { type: list, entry_schema: string, default: [ tea ] }
    interfaces:
      Till: { type: Till }
      Standard:
        inputs:
          goods: { type: string, default: { get_property: [ SELF, goods ] } }
          #                               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: nonstandard-value
          first: { type: string, default: { get_property: [ SELF, goods, 0 ] } }
        operations:
          create:
            inputs:
              hours: { type: string, default: { open: 9 } }
              #                               ^^^^^^^^^^^ warning: nonstandard-value
topology_template:
  node_templates:
    shop:
      type: Shop
      interfaces:
        Till: { operations: { open: { inputs: { coins: [ 1, 2 ] } } } }
        #                                              ^^^^^^^^ warning: nonstandard-value
