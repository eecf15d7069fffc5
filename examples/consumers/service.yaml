tosca_definitions_version: scarpia_1_0

description: Two workers whose address for the database follows it, for the example reader.

capability_types:
  Sql: {}

relationship_types:
  ConnectsTo: {}

node_types:
  Database:
    properties:
      engine: { type: string, mutability: immutable }
      load_factor: { type: float, default: 1.0 }
    attributes:
      address: { type: string }
      replicas: { type: integer, default: 1 }
    capabilities:
      sql: Sql
    events:
      moved:
        payload:
          address: { type: string }
    handlers:
      follow:
        event: moved
        action:
        - set:
            address: $(event.address)

  Worker:
    properties:
      db_url: { type: string, mutability: mutable }
      pool_size: { type: integer, mutability: mutable }
      password: { type: string }
    requirements:
    - database: { capability: Sql, relationship: ConnectsTo }

service_template:
  inputs:
    port: { type: integer }
    password: { type: string, sensitive: true }

  node_templates:
    worker:
      type: Worker
      count: 2
      properties:
        db_url: $(concat("postgres://", self.requirements.database.target.address, ":", inputs.port))
        pool_size: $(if nodes.db.replicas > 1 then nodes.db.replicas * 10 else 5)
        password: $(inputs.password)
      requirements:
      - database: db
    db:
      type: Database
      properties: { engine: postgres }

  outputs:
    url:
      type: string
      value: $(nodes.worker[0].db_url)
