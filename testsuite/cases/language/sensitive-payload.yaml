# A secret may also arrive from outside, in a field that is declared sensitive, and pass an open requirement.
expect: /nodes/member[1]/attributes/key/sensitive = true
expect: /nodes/client[0]/properties/key/sensitive = true
-- main.yaml --
tosca_definitions_version: scarpia_1_0
capability_types: { Peer: {} }
relationship_types: { Follows: {} }
node_types:
  Member:
    attributes:
      leader: { type: boolean, default: false }
      key: { type: string }
    capabilities: { peer: Peer }
    events:
      rotated: { payload: { key: { type: string, metadata: { scarpia.sensitive: "true" } } } }
    handlers:
      keep: { event: rotated, action: [ set: { key: $(event.key) } ] }
  Client:
    properties:
      key: { type: string }
    requirements:
    - peer: { capability: Peer, node: Member, relationship: Follows }
service_template:
  node_templates:
    member: { type: Member, count: 2 }
    client:
      type: Client
      properties: { key: $(self.requirements.peer.target.key) }
      requirements:
      - peer: { node: member, node_filter: $(target.leader) }
