# Simple Profile 1.3, 3.6.12 and 4.5.1: run time fills the attribute of an optional property that has no value.
expect: /nodes/fresh[0]/attributes/serial = {"type": "string", "mutability": "mutable"}
expect: /nodes/label[0]/properties/text/expr = {"ref": {"entity": "fresh[0]", "attribute": "serial"}}
expect: /nodes/label[0]/properties/text/mutability = "mutable"
output: known = "A1"
absent: /nodes/known[0]/attributes/serial
absent: /outputs/desired/expr
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Drive:
    properties: { serial: { type: string, required: false } }
  Label:
    properties: { text: { type: string } }
topology_template:
  node_templates:
    fresh: { type: Drive }
    known: { type: Drive, properties: { serial: A1 }, attributes: { serial: null } }
    label: { type: Label, properties: { text: { get_attribute: [ fresh, serial ] } } }
  outputs:
    known: { value: { get_attribute: [ known, serial ] } }
    desired: { value: { get_property: [ fresh, serial ] } }
