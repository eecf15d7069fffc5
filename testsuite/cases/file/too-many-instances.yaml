# A count past the limit is an error, and not a wait.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Ant: {}
service_template:
  node_templates:
    ant: { type: Ant, count: 4000000000 }
    #                        ^^^^^^^^^^ error: limit-exceeded
