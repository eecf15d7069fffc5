# An expression is a whole string, and a name may hold `-`. A shell's own `$( )` is no slip.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
service_template:
  inputs:
    size: { type: integer, default: 3 }
  node_templates: {}
  outputs:
    url: { type: string, value: "db://$(inputs.size)" }
    #                           ^^^^^^^^^^^^^^^^^^^^^ warning: embedded-expression
    command: { type: string, value: "echo $(date)" }
    spare: { type: integer, value: $(inputs.size-1) }
    #                                       ^^^^^^ error: unknown-input "`size - 1`"
