# TOSCA 2.0, 9.2: a derived data type adds and refines fields, and its value fits where its parent is wanted.
value: a.secure = {"host": "a", "port": 443, "verify": true}
output: port = 443
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Address:
    properties:
      host: { type: string }
      port: { type: integer, default: 80 }
  Secure:
    derived_from: Address
    properties:
      port: { default: 443 }
      verify: { type: boolean, default: true }
node_types:
  Client:
    properties:
      secure: { type: Secure }
      any: { type: Address, default: { $get_property: [ SELF, secure ] } }
service_template:
  node_templates:
    a: { type: Client, properties: { secure: { host: a } } }
  outputs:
    port: { value: { $get_property: [ a, any, port ] } }
