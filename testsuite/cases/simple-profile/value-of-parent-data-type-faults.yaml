# Simple Profile 1.3, 3.7.6: a value of a data type does not fit a type that needs more, or that is unrelated.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
data_types:
  Box: { properties: { width: { type: integer } } }
  Tagged: { derived_from: Box, properties: { tag: { type: string, required: false } } }
  Painted: { derived_from: Box, properties: { colour: { type: string, default: red } } }
  Locked: { derived_from: Box, properties: { code: { type: integer } } }
  Other: { properties: { width: { type: integer } } }
node_types:
  Store:
    properties:
      tagged: { type: list, entry_schema: Tagged, required: false }
      painted: { type: Painted, required: false }
      locked: { type: Locked, required: false }
      other: { type: Other, required: false }
topology_template:
  inputs:
    known: { type: Box, default: { width: 2 } }
    open: { type: Box }
    many: { type: list, entry_schema: Box }
  node_templates:
    a: { type: Store, properties: { locked: { get_input: known } } }
    #                                       ^^^^^^^^^^^^^^^^^^^^ error: missing-property
    b: { type: Store, properties: { locked: { get_input: open } } }
    #                                       ^^^^^^^^^^^^^^^^^^^ error: type-mismatch
    c: { type: Store, properties: { other: { get_input: known } } }
    #                                      ^^^^^^^^^^^^^^^^^^^^ error: type-mismatch
