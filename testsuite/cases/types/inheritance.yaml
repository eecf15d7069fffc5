# TOSCA 2.0, 5.1.3 and 6.4.2: a type inherits, adds and refines, in any order of definition.
expect: /types/node/Kiosk/ancestors = ["Shop", "Building"]
value: kiosk.floors = 1
value: kiosk.name = "corner"
value: kiosk.open = true
expect: /nodes/kiosk[0]/capabilities/door/properties/width/value = 90
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Door:
    properties: { width: { type: integer, default: 80 } }
node_types:
  Kiosk:
    derived_from: Shop
    properties:
      floors: { value: 1 }
      name: { required: true, default: corner }
    capabilities:
      door:
        properties: { width: { default: 90 } }
  Shop:
    derived_from: Building
    properties:
      open: { type: boolean, default: true }
  Building:
    properties:
      floors: { type: integer, default: 3 }
      name: { type: string, required: false }
    capabilities: { door: Door }
service_template:
  node_templates:
    kiosk: { type: Kiosk }
