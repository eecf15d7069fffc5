# An anchor in dsl_definitions may be reused by alias, and each node still takes the defaults of its own type (2.0 6.3,
# 9.4).
value: door.colour = "teal"
value: gate.colour = "teal"
value: door.coats = 2
value: gate.coats = 4
-- main.yaml --
tosca_definitions_version: tosca_2_0
dsl_definitions:
  paint: &paint
    colour: teal
node_types:
  Door:
    properties:
      colour:
        type: string
      coats:
        type: integer
        default: 2
  Gate:
    derived_from: Door
    properties:
      coats:
        default: 4
service_template:
  node_templates:
    door:
      type: Door
      properties: *paint
    gate:
      type: Gate
      properties: *paint
