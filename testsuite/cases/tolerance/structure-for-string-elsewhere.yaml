# Only an operation's input that is declared a string takes a list or a map, and a misspelled function is no map.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Shop:
    properties:
      goods: { type: list, entry_schema: string, default: [ tea ] }
      sign: { type: string, default: { get_property: [ SELF, goods ] } }
      #                              ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: type-mismatch
    interfaces:
      Standard:
        inputs:
          count: { type: integer, default: [ 1 ] }
          #                                ^^^^^ error: type-mismatch
          slip: { type: string, default: { get_proprety: [ SELF, goods ] } }
          #                              ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: type-mismatch
topology_template:
  inputs:
    name: { type: string, default: [ a ] }
    #                              ^^^^^ error: type-mismatch
  node_templates:
    vm: { type: Compute }
  outputs:
    text: { type: string, value: [ a ] }
    #                            ^^^^^ error: type-mismatch
