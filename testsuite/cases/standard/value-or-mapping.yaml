# TOSCA 2.0, 9.8: a parameter has a value or a mapping. An input has no mapping, and an operation's output no value.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Fire: { operations: { light: {} } }
node_types:
  Kiln:
    attributes: { heat: { type: integer }, peak: { type: integer } }
    interfaces:
      Fire:
        type: Fire
        operations:
          light:
            inputs:
              hours: { type: integer, value: 1 }
              start: { type: integer, mapping: [ SELF, heat ] }
              # error: unknown-keyname
            outputs:
              heat: { type: integer, mapping: [ SELF, heat ] }
              peak: { type: integer, value: 1, mapping: [ SELF, peak ] }
              # error: unknown-keyname
