# Simple Profile 1.3, 3.6.17.2.3: in a template an operation's input is a value. Real files also write definitions there.
expect: /nodes/oven[0]/interfaces/Standard/operations/create/inputs/loaf/value = {"type": "Sourdough"}
expect: /nodes/oven[0]/interfaces/Standard/operations/create/inputs/record/value = {"type": "MX", "value": "mail"}
expect: /nodes/oven[0]/interfaces/Standard/operations/create/inputs/order/value = {"status": "open"}
expect: /nodes/oven[0]/interfaces/Standard/operations/create/inputs/minutes = {"type": "integer", "value": 40}
expect: /nodes/oven[0]/interfaces/Standard/operations/create/inputs/flour = {"type": "Flour", "value": "rye"}
expect: /nodes/oven[0]/interfaces/Standard/operations/create/inputs/salt/value = 2
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_2
data_types:
  Flour: { derived_from: string }
topology_template:
  node_templates:
    oven:
      type: tosca.nodes.Root
      interfaces:
        Standard:
          create:
            inputs:
              loaf: { type: Sourdough }
              record: { type: MX, value: mail }
              order: { status: open }
              minutes: { type: integer, value: 40 }
              flour: { type: Flour, value: rye }
              salt: { default: 2 }
