# Nodes that require each other keep both relationships, and lose one dependency.
targets: a.peer = b
targets: b.peer = a
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Peer: {}
relationship_types:
  Knows: {}
node_types:
  Member:
    capabilities: { peer: Peer }
    requirements:
    - peer: { capability: Peer, relationship: Knows }
service_template:
  node_templates:
    a: { type: Member, requirements: [ peer: b ] }
    #                                  ^^^^ warning: dependency-cycle
    b: { type: Member, requirements: [ peer: a ] }
