# Simple Profile 1.3, 3.6.10.5, 3.6.10.6, 3.6.3.3 and 3.7.6.3: defaults and constraints fit the type, and a refinement narrows.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
data_types:
  Grams: { derived_from: integer, constraints: [ greater_than: 0 ] }
  Count: { derived_from: integer, constraints: [ min_length: 1 ] }
  # error: type-mismatch
node_types:
  Pot:
    derived_from: tosca.nodes.Root
    properties:
      weight: { type: integer, constraints: [ less_than: 9 ] }
      clay: { type: string }
  Cup:
    derived_from: Pot
    properties:
      clay: { value: red }
      weight: { type: Grams, default: 2 }
  Jug:
    derived_from: Cup
    properties:
      weight: { type: string }
      # error: nonstandard-definition
      clay: { value: white }
      # error: nonstandard-definition
      depth: { type: integer, default: deep }
      # error: type-mismatch
      width: { type: integer, constraints: [ greater_than: narrow ] }
      # error: type-mismatch
  Urn:
    derived_from: Pot
    properties:
      weight: { default: 9, constraints: [ greater_than: 1 ] }
      # error: validation-failed
