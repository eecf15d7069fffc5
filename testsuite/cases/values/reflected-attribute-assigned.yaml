# TOSCA 2.0, 9.6 and 9.7: a template may assign the attribute that reflects a property. The property keeps its value.
value: pump.rate = 1
expect: /nodes/pump[0]/attributes/rate = {"type": "integer", "mutability": "mutable", "value": 2}
expect: /nodes/pump[0]/capabilities/outlet/attributes/bore/value = 20
expect: /nodes/pump[0]/capabilities/outlet/properties/bore/value = 10
expect: /relationships/tank[0].feed[0]/attributes/length/value = 4
expect: /relationships/tank[0].feed[0]/properties/length/value = 3
expect: /groups/group:plant/attributes/shift/value = "night"
absent: /nodes/spare[0]/capabilities/outlet/attributes
output: desired = 1
expect: /outputs/actual/expr = {"ref": {"entity": "pump[0]", "attribute": "rate"}}
expect: /outputs/bore/expr = {"ref": {"entity": "pump[0]", "capability": "outlet", "attribute": "bore"}}
output: untouched = 1
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Outlet: { properties: { bore: { type: integer, default: 10 } } }
relationship_types:
  Pipe: { properties: { length: { type: integer, default: 3 } } }
group_types:
  Plant: { properties: { shift: { type: string, default: day } } }
node_types:
  Pump:
    properties: { rate: { type: integer, default: 1 } }
    capabilities: { outlet: Outlet }
  Tank:
    requirements:
    - feed: { capability: Outlet, relationship: Pipe }
service_template:
  node_templates:
    pump:
      type: Pump
      attributes: { rate: 2 }
      capabilities: { outlet: { attributes: { bore: 20 } } }
    spare: { type: Pump }
    tank:
      type: Tank
      requirements:
      - feed: { node: pump, relationship: { type: Pipe, attributes: { length: 4 } } }
  groups:
    plant: { type: Plant, members: [ pump ], attributes: { shift: night } }
  outputs:
    desired: { value: { $get_property: [ pump, rate ] } }
    actual: { value: { $get_attribute: [ pump, rate ] } }
    bore: { value: { $get_attribute: [ pump, CAPABILITY, outlet, bore ] } }
    untouched: { value: { $get_attribute: [ spare, rate ] } }
