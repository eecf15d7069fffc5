# TOSCA 2.0, 8.5 and 9.4: a relationship needs its required properties, also where no assignment mentions it.
targets: implicit.water = well[0]
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Water: {}
  Gas: {}
relationship_types:
  Pipe: { properties: { bore: { type: integer } } }
node_types:
  Well: { capabilities: { water: Water } }
  House:
    requirements:
    - water: { capability: Water, relationship: Pipe, count_range: [ 1, 1 ] }
  Stove:
    requirements:
    - gas: { capability: Gas, relationship: Pipe, count_range: [ 1, 1 ] }
service_template:
  node_templates:
    well: { type: Well }
    implicit: { type: House }
   #^^^^^^^^ warning: unset-property "`bore`"
    assigned:
      type: House
      requirements:
      - water: { node: well, relationship: { type: Pipe, properties: { bore: 2 } } }
    open: { type: Stove }
