# A property that declares nothing becomes mutable when its value is. A filter on mutable data keeps a requirement open.
expect: /nodes/client[0]/properties/*/mutability = ["configurable", "mutable", "configurable"]
expect: /open_requirements/*/id = ["client[0].peer[0]"]
expect: /open_requirements/0/reads/*/attribute = ["leader"]
expect: /open_requirements/0/candidates/*/node = ["member[0]", "member[1]"]
-- main.yaml --
tosca_definitions_version: scarpia_1_0
capability_types: { Peer: {} }
relationship_types: { Follows: {} }
node_types:
  Member:
    attributes:
      leader: { type: boolean, default: false }
      uid: { type: string, mutability: immutable }
    capabilities: { peer: Peer }
  Client:
    properties:
      constant: { type: string, default: a }
      live: { type: boolean }
      once: { type: string }
    requirements:
    - peer: { capability: Peer, node: Member, relationship: Follows }
service_template:
  node_templates:
    member: { type: Member, count: 2 }
    client:
      type: Client
      properties:
        live: $(nodes.member[0].leader)
        once: $(nodes.member[1].uid)
      requirements:
      - peer: { node: member, node_filter: $(target.leader) }
