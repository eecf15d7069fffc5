# TOSCA 2.0, 8.4: a requirement refines only the interfaces that its relationship type declares.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Care: {}
capability_types:
  Shelf: {}
relationship_types:
  StandsOn: { interfaces: { Care: { type: Care } } }
node_types:
  Pot:
    requirements:
      - a: { capability: Shelf, relationship: { type: StandsOn, interfaces: { Care: { description: Gently. } } } }
      - b: { capability: Shelf, relationship: { type: StandsOn, interfaces: { Sale: { type: Care } } } }
      # error: nonstandard-definition
