# TOSCA 2.0, 7.2.1: a selected node gets no relationships from this service, and may be the target of some.
targets: rented.fuel =
targets: own.fuel = tank
targets: own.spare = rented
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Gas: {}
  Heat: {}
relationship_types:
  Uses: {}
node_types:
  Tank: { capabilities: { gas: Gas } }
  Kiln:
    capabilities: { heat: Heat }
    requirements:
      - fuel: { capability: Gas, relationship: Uses, count_range: [ 1, 1 ] }
      - spare: { capability: Heat, relationship: Uses }
service_template:
  node_templates:
    tank: { type: Tank }
    rented: { type: Kiln, directives: [ select ] }
    own: { type: Kiln, requirements: [ spare: rented ] }
