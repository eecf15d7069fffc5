tosca_definitions_version: scarpia_1_1
description: Web servers that follow their database when it moves.

imports:
- profile: scarpia.core:1.0

node_types:
  Database:
    properties:
      engine: { type: string, mutability: immutable }  # another engine means another database
    attributes:
      address: { type: string }  # run time reports it
    capabilities:
      sql: Feature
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

  Web:
    properties:
      db_url: { type: string, mutability: mutable }  # it follows what it reads
    requirements:
    - database: { capability: Feature, node: Database, relationship: DependsOn, count_range: [ 1, 1 ] }

service_template:
  inputs:
    servers: { type: integer, default: 2 }

  node_templates:
    db:
      type: Database
      properties:
        engine: postgres

    web:
      type: Web
      count: $(inputs.servers)
      properties:
        db_url: $("postgres://" + self.requirements.database.target.address)
      requirements:
      - database: db
