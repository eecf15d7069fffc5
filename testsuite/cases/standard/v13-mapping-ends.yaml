# Simple Profile 1.3, 3.6.15.1: a node maps an output to itself, and a relationship to itself or to either end.
-- fire.sh --
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    a: { type: tosca.nodes.Compute }
    b:
      type: tosca.nodes.Compute
      interfaces:
        Standard:
          operations:
            create: { implementation: fire.sh, outputs: { ip: [ SELF, private_address ] } }
            start: { implementation: fire.sh, outputs: { ip: [ TARGET, public_address ] } }
            #                                                  ^^^^^^ error: invalid-path
      requirements:
        - dependency: { node: a, relationship: link }
  relationship_templates:
    link:
      type: tosca.relationships.DependsOn
      interfaces:
        Configure:
          operations:
            add_target: { implementation: fire.sh, outputs: { ip: [ TARGET, public_address ] } }
