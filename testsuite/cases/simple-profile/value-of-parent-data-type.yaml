# Simple Profile 1.3, 3.7.6 and 4.4.1: a value of a data type fits a derived type that needs nothing more.
value: store.painted = {"colour": "red", "width": 2}
expect: /nodes/store[0]/properties/tagged/expr = {"input": "many"}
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
    store: { type: Store, properties: { tagged: { get_input: many }, painted: { get_input: known } } }
