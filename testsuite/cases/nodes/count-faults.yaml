# TOSCA 2.0, 7.2: a count is a non-negative integer. Only `compile` needs its value.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Site: {}
service_template:
  node_templates:
    negative: { type: Site, count: -1 }
    #                              ^^ error: count-out-of-range
    worded: { type: Site, count: two }
    #                            ^^^ error: type-mismatch
