# Simple Profile 1.3, 3.6.10.3: a value for a deprecated or unsupported property, field or input is used, with a warning.
options: --input legacy=x
value: old.fax = "1"
-- main.yaml --
# warning: deprecated-property "`legacy`"
tosca_definitions_version: tosca_simple_yaml_1_3
data_types:
  Address:
    properties:
      telex: { type: string, required: false, status: unsupported }
node_types:
  Office:
    properties:
      fax: { type: string, default: none, status: deprecated }
      chat: { type: string, required: false, status: experimental }
      address: { type: Address, required: false }
  Branch: { derived_from: Office, properties: { fax: { description: Still deprecated. } } }
topology_template:
  inputs:
    legacy: { type: string, status: deprecated }
    unused: { type: string, default: x, status: deprecated }
  node_templates:
    new: { type: Office, properties: { chat: room, address: {} } }
    old:
      type: Branch
      properties:
        fax: "1"
       #^^^ warning: deprecated-property "deprecated"
        address: { telex: "2" }
        #          ^^^^^ warning: deprecated-property "unsupported"
