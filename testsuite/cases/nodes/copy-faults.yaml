# TOSCA 2.0, 7.2 and 7.4: the source of a copy exists, and is no copy.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Box: {}
relationship_types:
  Rests: {}
service_template:
  node_templates:
    first: { type: Box }
    second: { copy: first }
    third: { copy: second }
    #              ^^^^^^ error: invalid-copy
    lost: { copy: frist }
    #             ^^^^^ error: unknown-template
  relationship_templates:
    a: { type: Rests }
    b: { copy: a }
    c: { copy: b }
    #          ^ error: invalid-copy
