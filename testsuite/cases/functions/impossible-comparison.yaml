# TOSCA 2.0, 10.2.2: a comparison with a value that the validation forbids always has the same result.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Season: { derived_from: string, validation: { $valid_values: [ $value, [ summer, winter ] ] } }
node_types:
  Any: {}
service_template:
  inputs:
    now: { type: Season, default: summer }
    open: { type: list, entry_schema: Season }
  node_templates:
    any: { type: Any }
  outputs:
    a: { value: { $equal: [ $get_input: now, sumer ] } }
    #                                        ^^^^^ warning: impossible-comparison "`summer`"
    b: { value: { $valid_values: [ $get_input: now, [ summer, wintre ] ] } }
    #                                                         ^^^^^^ warning: impossible-comparison "`winter`"
    c: { value: { $has_entry: [ $get_input: open, autumn ] } }
    #                                             ^^^^^^ warning: impossible-comparison
    d: { value: { $equal: [ $get_input: now, winter ] } }
