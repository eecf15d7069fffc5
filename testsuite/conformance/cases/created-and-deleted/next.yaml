tosca_definitions_version: scarpia_1_0
capability_types:
  Roll: {}
relationship_types:
  Joins: {}
node_types:
  Registry:
    attributes:
      members: { type: integer, default: 0 }
    capabilities:
      roll: Roll
    events:
      counted:
        payload:
          by: { type: integer }
    handlers:
      count:
        event: counted
        concurrency: serial
        action:
        - set:
            members: $(self.members + event.by)
  Member:
    attributes:
      registry_id: { type: string }
    requirements:
    - registry: { capability: Roll, node: Registry, relationship: Joins }
    handlers:
      arrive:
        event: created
        action:
        - emit: { event: counted, to: nodes.registry, payload: { by: 1 } }
      depart:
        event: deleted
        action:
        - emit: { event: counted, to: nodes.registry, payload: { by: -1 } }
      join:
        event: { linked: registry }
        concurrency: serial
        action:
        - set:
            registry_id: $(event.target)
      leave:
        event: { unlinked: registry }
        concurrency: serial
        action:
        - set: { registry_id: none }
service_template:
  node_templates:
    registry: { type: Registry }
    member:
      type: Member
      count: 2
      requirements:
      - registry: registry
