# TOSCA 2.0, 10.2.3.3: `$join` takes strings. Numbers are tolerated, as in `$concat`.
output: written = "v-1"
output: read = "10.0"
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Any: {}
service_template:
  inputs:
    parts: { type: list, entry_schema: integer, default: [ 10, 0 ] }
  node_templates:
    any: { type: Any }
  outputs:
    written: { value: { $join: [ [ v, 1 ], "-" ] } }
    #                                 ^ warning: unquoted-string
    read: { value: { $join: [ $get_input: parts, "." ] } }
    #                         ^^^^^^^^^^^^^^^^^ warning: unquoted-string
