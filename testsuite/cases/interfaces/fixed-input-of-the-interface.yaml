# TOSCA 2.0, 9.9: an input that is fixed for the whole interface is not for an operation to change.
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Oven: { operations: { bake: {}, warm: {} } }
node_types:
  Stove: { interfaces: { oven: { type: Oven, inputs: { fan: { type: boolean, value: true } } } } }
service_template:
  node_templates:
    stove:
      type: Stove
      interfaces:
        oven:
          operations:
            bake: { inputs: { fan: true } }
            warm: { inputs: { fan: false } }
            #                 ^^^ warning: nonstandard-definition
