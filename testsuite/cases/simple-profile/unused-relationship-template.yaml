# A relationship template has values only where a requirement makes a relationship of it.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    server: { type: Compute }
  relationship_templates:
    link: { type: DependsOn }
  outputs:
    id: { value: { get_attribute: [ link, tosca_id ] } }
    #                               ^^^^ error: invalid-path "no requirement uses"
