# TOSCA 2.0, 6.7.2: the Simple Profile must be imported.
-- main.yaml --
tosca_definitions_version: tosca_2_0
service_template:
  node_templates:
    vm: { type: tosca.nodes.Compute }
    #           ^^^^^^^^^^^^^^^^^^^ error: unknown-type
