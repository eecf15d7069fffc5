# TOSCA 2.0, 10.1: a function starts with `$`. Without it, it is a call only where no such map fits.
value: a.name = "oak"
value: b.name = "oak-2"
value: c.name = "oak!"
value: c.labels = {"get_input": "wood"}
value: c.rule = {"get_input": "wood"}
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Rule: { properties: { get_input: { type: string } } }
node_types:
  Plank:
    properties:
      name: { type: string }
      labels: { type: map, entry_schema: string, required: false }
      rule: { type: Rule, required: false }
service_template:
  inputs:
    wood: { type: string, default: oak }
  node_templates:
    a: { type: Plank, properties: { name: { get_input: wood } } }
    #                                       ^^^^^^^^^ warning: nonstandard-value
    b:
      type: Plank
      properties:
        name:
          concat:
         #^^^^^^ warning: nonstandard-value
          - { get_property: [ a, name ] }
          #   ^^^^^^^^^^^^ warning: nonstandard-value
          - "-2"
    c:
      type: Plank
      properties:
        name: { $concat: [ { get_input: wood }, "!" ] }
        #                    ^^^^^^^^^ warning: nonstandard-value
        labels: { get_input: wood }
        #         ^^^^^^^^^ warning: unknown-function "a map and no call"
        rule: { get_input: wood }
