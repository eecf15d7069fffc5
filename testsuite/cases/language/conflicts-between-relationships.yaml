# The instances of one relationship's handler conflict at a shared target. One mistake still gives one warning.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
capability_types: { Pool: {} }
relationship_types:
  Joins:
    handlers:
      announce:
        event: created
        action:
        - set:
            target.latest: joined
          # ^^^^^^^^^^^^^ warning: conflicting-writes "4 instances"
            target.members: $(target.members + 1)
          # ^^^^^^^^^^^^^^ warning: lost-update
            source.state: joined
      total:
        event: created
        concurrency: serial
        action:
        - set:
            target.total: $(target.total + 1)
node_types:
  Balancer:
    attributes:
      latest: { type: string }
      members: { type: integer, default: 0 }
      total: { type: integer, default: 0 }
    capabilities: { pool: Pool }
  Backend:
    attributes:
      state: { type: string }
    requirements:
    - pool: { capability: Pool, relationship: Joins }
service_template:
  node_templates:
    balancer: { type: Balancer }
    backend: { type: Backend, count: 4, requirements: [ pool: balancer ] }
