# Simple Profile 1.3, 3.6.10.6: a one-line refinement is final, but real templates replace it.
value: kept.fuel = "wood"
value: same.fuel = "wood"
value: other.fuel = "coal"
value: other.door = {"side": "right"}
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
data_types:
  Door: { properties: { side: { type: string } } }
  LeftDoor: { derived_from: Door, properties: { side: left } }
node_types:
  Stove:
    properties:
      fuel: { type: string }
      door: { type: LeftDoor, required: false }
  WoodStove: { derived_from: Stove, properties: { fuel: wood } }
topology_template:
  node_templates:
    kept: { type: WoodStove }
    same: { type: WoodStove, properties: { fuel: "wood", door: { side: "left" } } }
    other:
      type: WoodStove
      properties:
        fuel: coal
       #^^^^ warning: nonstandard-value
        door: { side: right }
        #       ^^^^ warning: nonstandard-value
