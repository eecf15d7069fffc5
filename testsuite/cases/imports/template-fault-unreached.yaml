# Outside a package, a fault in an imported service template is summed up in a note.
options: --deny warnings
expect: /nodes/*/id = ["web[0]"]
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ other.yaml ]
          #^^^^^^^^^^ warning: unreached-faults "has 1 error"
service_template:
  node_templates:
    web: { type: Server }
-- other.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Server: {}
service_template:
  inputs:
    size: { type: integer }
  node_templates:
    fine: { type: Server, count: { $get_input: size } }
    lost: { type: Nothing }
