# An imported service template may call the functions that it declares itself.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ other.yaml ]
service_template:
  node_templates:
    web: { type: Server }
-- other.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Server: {}
service_template:
  functions:
    lucky: { signatures: [ { arguments: [ integer ], result: integer } ] }
  node_templates:
    lost: { type: Nothing }
                 #^^^^^^^ error: unknown-type
  outputs:
    number: { value: { $lucky: [ 7 ] } }
