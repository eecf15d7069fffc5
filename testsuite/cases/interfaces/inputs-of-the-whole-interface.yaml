# TOSCA 2.0, 11.2 and 11.3: an input of the interface reaches each operation. A template's value beats a type's
# default, and an operation's own value beats the interface's. A copy may assign an input again.
expect: /nodes/plain[0]/interfaces/oven/operations/*/inputs/heat/value = [180, 180, 250, 90]
expect: /nodes/hot[0]/interfaces/oven/operations/*/inputs/heat/value = [200, 200, 200, 90]
expect: /nodes/mixed[0]/interfaces/oven/operations/*/inputs/heat/value = [210, 160, 210, 90]
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Oven: { operations: { bake: {}, brown: {}, grill: {}, warm: {} } }
node_types:
  Stove:
    interfaces:
      oven:
        type: Oven
        inputs: { heat: { type: integer, default: 150 } }
        operations:
          bake: { inputs: { heat: { type: integer } } }
          brown: { inputs: { heat: { description: Not too much. } } }
          grill: { inputs: { heat: { default: 250 } } }
          warm: { inputs: { heat: { value: 90 } } }
  Range: { derived_from: Stove, interfaces: { oven: { inputs: { heat: { default: 180 } } } } }
service_template:
  node_templates:
    plain: { type: Range }
    hot: { type: Range, interfaces: { oven: { inputs: { heat: 200 } } } }
    mixed:
      copy: hot
      interfaces: { oven: { inputs: { heat: 210 }, operations: { brown: { inputs: { heat: 160 } } } } }
