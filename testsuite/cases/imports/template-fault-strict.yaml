# `--strict` shows the faults of an imported service template, which gets none of the input values.
options: --strict --input size=many
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ other.yaml ]
service_template:
  inputs:
    size: { type: string }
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
                 #^^^^^^^ error: unknown-type
