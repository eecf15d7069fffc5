# A node cannot be created after itself.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    db: { type: Compute, requirements: [ dependency: db ] }
    #                                    ^^^^^^^^^^ warning: dependency-cycle "requires itself"
