# Patterns are Perl's. What Perl lacks, or we do, is refused by name.
-- main.yaml --
tosca_definitions_version: tosca_2_0
service_template:
  inputs:
    file: { type: string, default: a-b.c, validation: { $matches: [ $value, '^[\w-.]+$' ] } }
    long: { type: string, default: größe, validation: { $matches: [ $value, '^\w{1,900}$' ] } }
    host: { type: string, default: a.bc, validation: { $matches: [ $value, '^(?=.{1,200}$)([\w-]{1,60}\.){1,100}\w+$' ] } }
    tag: { type: string, default: <b>, validation: { $matches: [ $value, '^\<b\>$' ] } }
    hex: { type: string, default: f, validation: { $matches: [ $value, '^\h$' ] } }
    #                             ^ error: validation-failed
    nested: { type: string, validation: { $matches: [ $value, '\((?R)*\)' ] } }
    #                                                         ^^^^^^^^^^^ error: invalid-literal
  node_templates: {}
