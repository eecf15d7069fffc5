tosca_definitions_version: scarpia_1_1
description: A replicated database, an app tier that scales, a certificate that renews itself, and a nightly backup.

imports:
- profile: scarpia.core:1.0

interface_types:
  Replication:
    operations:
      promote: {}
      fence: {}
      follow: {}
  Issuer:
    operations:
      renew: {}
  Dump:
    operations:
      run: {}

node_types:
  Database:
    protect: true                            # no plan deletes or replaces one
    properties:
      member: { type: integer, mutability: immutable }
      engine: { type: string, mutability: immutable }
    attributes:
      role:
        type: string
        transitions:                         # a fenced primary has to catch up before it can lead again
          replica: [ primary ]
          primary: [ fenced ]
          fenced: [ replica ]
      lag: { type: duration, default: 0 s }
    capabilities:
      sql: Endpoint
    interfaces:
      Lifecycle: { type: Lifecycle }
      Health: { type: Health }
      Replication: { type: Replication }
    events:
      measured:
        payload:
          lag: { type: duration }
      elected:
        payload:
          member: { type: integer }
    handlers:
      record_lag:
        event: measured
        concurrency: serial
        action:
        - set:
            lag: $(event.lag)
      take_over:
        event: elected
        condition: $(event.member == self.member)
        concurrency: serial
        action:
        - call_operation: Replication.promote
        - set: { role: primary }
      step_down:                             # this must take less time than the failover waits
        event:
          when: $(self.role == "primary" and self.interfaces.Health.status == "down")
          for: 20 s
        concurrency: serial
        action:
        - call_operation: Replication.fence
        - set: { role: fenced }
      rejoin:
        event:
          when: $(self.role == "fenced" and self.interfaces.Health.status == "up")
        concurrency: serial
        action:
        - call_operation: Replication.follow
        - set: { role: replica }

  Failover:
    properties:
      has_primary: { type: boolean }
      least_lag: { type: duration, required: false }
      successor: { type: integer, required: false }

  App:
    properties:
      address: { type: string }
      db_member: { type: integer, required: false }
    attributes:
      load: { type: float }
    requirements:
    - database: { capability: Endpoint, node: Database, relationship: ConnectsTo, count_range: [ 1, 1 ] }
    interfaces:
      Lifecycle: { type: Lifecycle }
      Health: { type: Health }
    events:
      measured:
        payload:
          load: { type: float }
    handlers:
      record_load:
        event: measured
        concurrency: serial
        action:
        - set:
            load: $(event.load)
      reconnect:
        event: { changed: self.db_member }
        condition: $(event.new != null)
        action:
        - call_operation: Lifecycle.configure

  Scaler:
    properties:
      load: { type: float, required: false }
    attributes:
      wanted: { type: integer, default: 2 }
    handlers:
      grow:
        event: { every: 5 m }
        condition: $(self.load > 0.8 and self.wanted < 6)
        concurrency: serial
        action:
        - set:
            wanted: $(self.wanted + 1)
      shrink:                                # slower than growing, so that a lull does not cost an instance
        event: { every: 30 m }
        condition: $(self.load < 0.3 and self.wanted > 2)
        concurrency: serial
        action:
        - set:
            wanted: $(self.wanted - 1)

  Certificate:
    attributes:
      expires: { type: timestamp }
      retry_at: { type: timestamp }
    interfaces:
      Issuer: { type: Issuer }
    handlers:
      renew:
        event:
          at: $(coalesce(self.retry_at, self.expires - 30 d))
        concurrency: serial
        action:
        - call_operation: Issuer.renew
        - set:
            expires: $(now() + 90 d)
            retry_at: null
        on_failure:
        - set:
            retry_at: $(now() + 1 d)

  Pool:
    properties:
      members: { type: list, entry_schema: string }
      valid_until: { type: timestamp, required: false }
    interfaces:
      Lifecycle: { type: Lifecycle }
    handlers:
      reload:
        event: [ { changed: self.members }, { changed: self.valid_until } ]
        action:
        - call_operation: Lifecycle.configure

  Backup:
    attributes:
      taken: { type: timestamp }
    requirements:
    - source: { capability: Endpoint, node: Database, relationship: ConnectsTo, count_range: [ 1, 1 ] }
    interfaces:
      Dump: { type: Dump }
    handlers:
      nightly:
        event: { every: 1 d }
        action:
        - call_operation: Dump.run
        - set:
            taken: $(now())

service_template:
  inputs:
    engine: { type: string, default: postgres-17 }
    certificate_expires: { type: timestamp, default: "2030-04-01T02:00:00Z" }

  node_templates:
    db:
      type: Database
      count: 3
      properties:
        member: $node_index
        engine: $(inputs.engine)
      attributes:
        role: $(if self.member == 0 then "primary" else "replica")
      capabilities:
        sql:
          properties: { port: 5432, scheme: postgres }

    failover:
      type: Failover
      properties:
        has_primary: $(any([d.role == "primary" and d.interfaces.Health.status != "down" for d in nodes.db[*]]))
        least_lag: $(min([d.lag for d in nodes.db[*] if d.role == "replica" and d.interfaces.Health.status != "down"]))
        successor: >-
          $(min([d.member for d in nodes.db[*]
          if d.role == "replica" and d.interfaces.Health.status != "down" and d.lag == self.least_lag]))
      handlers:
        elect:
          event:
            when: $(not self.has_primary and self.successor != null)
            for: 30 s
          action:
          - emit:
              event: elected
              to: nodes.db
              payload:
                member: $(self.successor)

    scaler:
      type: Scaler
      properties:
        load: $(avg(nodes.app[*].load))

    app:
      type: App
      count: $(nodes.scaler.wanted)
      count_range: [ 2, 6 ]
      properties:
        address: { $concat: [ "app-", $node_index, ".internal" ] }
        db_member: $(self.requirements.database.target.member)
      requirements:
      - database:                            # stays open, and follows the primary
          node: db
          node_filter: $(target.role == "primary")

    certificate:
      type: Certificate
      attributes:
        expires: $(inputs.certificate_expires)

    pool:
      type: Pool
      properties:
        members: $([a.address for a in nodes.app[*] if a.interfaces.Health.status == "up"])
        valid_until: $(nodes.certificate.expires)

    backup:
      type: Backup
      requirements:
      - source:                              # a replica, so that the dump does not slow the primary down
          node: db
          node_filter: $(target.role == "replica")

  invariants:
    one_primary: $(length([d for d in nodes.db[*] if d.role == "primary"]) <= 1)
    pool_within_tier: $(length(nodes.pool.members) <= nodes.scaler.wanted)
