# A negative allocation would add to the target's capacity.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Room: { properties: { seats: { type: integer, default: 4 } } }
relationship_types:
  SitsIn: {}
node_types:
  Hall: { capabilities: { room: Room } }
  Guest: { requirements: [ seat: { capability: Room, relationship: SitsIn } ] }
service_template:
  node_templates:
    hall: { type: Hall }
    guest:
      type: Guest
      requirements:
        - seat: { node: hall, allocation: { seats: -3 } }
        #                                          ^^ error: invalid-literal "negative"
