# TOSCA 2.0, 9.6 and 9.7: an attribute has an initial value or none, and is mutable.
expect: /nodes/a[0]/attributes/used = {"type": "integer", "mutability": "mutable", "value": 5}
expect: /nodes/a[0]/attributes/state/value = "new"
absent: /nodes/a[0]/attributes/address/value
expect: /nodes/a[0]/properties/size/mutability = "configurable"
expect: /outputs/reflected/value = 9
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Disk:
    properties:
      size: { type: integer, default: 9 }
    attributes:
      used: { type: integer }
      state: { type: string, default: new }
      address: { type: string }
service_template:
  node_templates:
    a: { type: Disk, attributes: { used: 5 } }
  outputs:
    reflected: { value: { $get_attribute: [ a, size ] } }
