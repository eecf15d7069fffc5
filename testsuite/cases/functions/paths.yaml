# TOSCA 2.0, 10.2.1 and 10.3: each step of a path, with an index, with none and with ALL.
value: app.own = "app"
value: app.first = 5432
value: app.second = 5433
value: app.ports = [5432, 5433]
value: app.engine = "pg"
value: app.timeout = 30
value: app.back = "app"
output: nested = "b"
output: indexed = 5433
output: all = [5432, 5433]
output: incoming = "app"
expect: /relationships/*/properties/slot/value = [0, 1]
expect: /relationships/*/properties/to/value = [5432, 5433]
expect: /outputs/address/expr = {"ref": {"entity": "db[1]", "attribute": "address"}}
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Sql:
    properties: { engine: { type: string, default: pg } }
relationship_types:
  Uses:
    properties:
      timeout: { type: integer, default: 30 }
      slot: { type: integer }
      to: { type: integer }
node_types:
  Database:
    properties:
      port: { type: integer }
      zones: { type: map, entry_schema: { type: list, entry_schema: string }, default: { eu: [ a, b ] } }
    attributes: { address: { type: string } }
    capabilities: { sql: Sql }
  App:
    properties:
      name: { type: string, default: app }
      own: { type: string, default: { $get_property: [ SELF, name ] } }
      first: { type: integer }
      second: { type: integer }
      ports: { type: list, entry_schema: integer }
      engine: { type: string }
      timeout: { type: integer }
      back: { type: string }
    requirements:
    - data: { capability: Sql, relationship: Uses }
service_template:
  node_templates:
    db:
      type: Database
      count: 2
      properties:
        port: { $sum: [ 5432, $node_index ] }
    app:
      type: App
      properties:
        first: { $get_property: [ SELF, RELATIONSHIP, data, TARGET, port ] }
        second: { $get_property: [ SELF, RELATIONSHIP, data, 1, TARGET, port ] }
        ports: { $get_property: [ SELF, RELATIONSHIP, data, ALL, TARGET, port ] }
        engine: { $get_property: [ SELF, RELATIONSHIP, data, CAPABILITY, engine ] }
        timeout: { $get_property: [ SELF, RELATIONSHIP, data, 0, timeout ] }
        back: { $get_property: [ SELF, RELATIONSHIP, data, SOURCE, name ] }
      requirements:
      - data:
          node: db
          count: 2
          relationship:
            properties:
              slot: $relationship_index
              to: { $get_property: [ SELF, TARGET, port ] }
  outputs:
    nested: { value: { $get_property: [ db, zones, eu, 1 ] } }
    indexed: { value: { $get_property: [ db, 1, port ] } }
    all: { value: { $get_property: [ db, ALL, port ] } }
    incoming: { value: { $get_property: [ db, 0, CAPABILITY, sql, RELATIONSHIP, 0, SOURCE, name ] } }
    address: { value: { $get_attribute: [ db, 1, address ] } }
