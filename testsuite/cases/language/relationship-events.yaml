# A requirement passes on an event that its relationship declares, and the relationship can reach both of its ends.
expect: /nodes/client[0]/handlers/greet/action/0/emit/to = ["client[0].peer[0]"]
expect: /relationships/client[0].peer[0]/handlers/relay/action/0/emit/to = ["client[0]"]
expect: /relationships/client[0].peer[0]/handlers/relay/action/1/emit/to = ["server[0]"]
expect: /relationships/client[0].peer[0]/handlers/forget/action/0/set/0/value = {"literal": null}
-- main.yaml --
tosca_definitions_version: scarpia_1_0
capability_types: { Peer: {} }
relationship_types:
  Link:
    attributes:
      session: { type: string }
    events: { poked: {} }
    handlers:
      relay:
        event: poked
        action:
        - emit: { event: greeted, to: source }
        - emit: { event: greeted, to: target }
node_types:
  Host:
    capabilities: { peer: Peer }
    requirements:
    - peer: { capability: Peer, relationship: Link }
    events: { greeted: {} }
service_template:
  relationship_templates:
    link:
      type: Link
      handlers:
        forget: { event: deleted, action: [ set: { session: null } ] }
  node_templates:
    server: { type: Host }
    client:
      type: Host
      requirements:
      - peer: { node: server, relationship: link }
      handlers:
        greet: { event: created, action: [ emit: { event: poked, to: self.requirements.peer } ] }
