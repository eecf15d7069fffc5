# A node filter narrows the candidates by capability properties, and only one node here passes it (1.3 3.6.5, 3.8.2).
targets: indexer.host = bravo
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    alpha:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties:
            mem_size: 512 MB
    bravo:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties:
            mem_size: 8 GB
    charlie:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties:
            mem_size: 1 GB
    indexer:
      type: tosca.nodes.SoftwareComponent
      requirements:
        - host:
            node: tosca.nodes.Compute
            node_filter:
              capabilities:
                - host:
                    properties:
                      - mem_size: { greater_or_equal: 4 GB }
