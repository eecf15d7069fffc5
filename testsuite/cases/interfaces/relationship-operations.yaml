# TOSCA 2.0, 8.4, 8.5 and 11.3: a requirement refines and assigns its relationship's interfaces.
expect: /relationships/0/interfaces/Wire/operations/join/inputs/tries/value = 3
expect: /relationships/0/interfaces/Wire/operations/join/inputs/to/expr/ref = {"entity": "db[0]", "attribute": "address"}
expect: /relationships/0/interfaces/Wire/operations/join/outputs/session/to = {"entity": "app[0]", "attribute": "session"}
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Sql: {}
interface_types:
  Wire:
    operations:
      join:
        inputs: { to: { type: string }, tries: { type: integer, default: 1 } }
        outputs: { session: { type: string } }
relationship_types:
  Reads:
    interfaces: { Wire: { type: Wire } }
node_types:
  Database:
    attributes: { address: { type: string } }
    capabilities: { sql: Sql }
  App:
    attributes: { session: { type: string } }
    requirements:
    - data:
        capability: Sql
        relationship:
          type: Reads
          interfaces:
            Wire:
              operations:
                join:
                  inputs: { tries: { default: 3 } }
service_template:
  node_templates:
    db: { type: Database }
    app:
      type: App
      requirements:
      - data:
          node: db
          relationship:
            interfaces:
              Wire:
                operations:
                  join:
                    inputs: { to: { $get_attribute: [ SELF, TARGET, address ] } }
                    outputs: { session: [ SELF, SOURCE, session ] }
