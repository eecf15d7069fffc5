# TOSCA 2.0, 15.5.1: mappings of one requirement take its relationships in order. An open one stays open inside.
options: --catalog catalog
targets: db[0]/first[0].host = b[0]
targets: db[0]/second[0].host = a[0]
expect: /open_requirements/*/id = ["db[0]/second[0].host[1]", "db[0].host[2]"]
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    a: { type: Machine }
    b: { type: Machine }
    db:
      type: Database
      directives: [ substitute ]
      requirements: [ host: b, host: a, host: { directives: [ external ] } ]
-- catalog/pair.yaml --
tosca_definitions_version: tosca_2_0
imports: [ ../types.yaml ]
service_template:
  node_templates:
    first: { type: Engine }
    second: { type: Engine }
  substitution_mappings:
    node_type: Database
    requirements:
    - host: [ first, host ]
    - [ host, UNBOUNDED ]: [ second, host ]
-- types.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Sql:
    properties:
      port: { type: integer, default: 5432 }
  Host: {}
relationship_types:
  ConnectsTo: {}
  HostedOn: {}
interface_types:
  Admin:
    operations:
      backup: {}
node_types:
  Machine:
    properties:
      zone: { type: string, required: false }
    attributes:
      address: { type: string }
    capabilities:
      host: Host
  Database:
    properties:
      engine: { type: string, default: postgres }
      replicas: { type: integer, default: 1 }
    attributes:
      url: { type: string }
    capabilities:
      sql: Sql
    requirements:
    - host: { capability: Host, relationship: HostedOn, count_range: [ 0, UNBOUNDED ] }
    interfaces:
      Admin: { type: Admin }
  Engine:
    properties:
      label: { type: string, required: false }
      zones: { type: list, entry_schema: string, required: false }
    attributes:
      socket: { type: string }
    capabilities:
      listen: Sql
    requirements:
    - host: { capability: Host, node: Machine, relationship: HostedOn, count_range: [ 0, UNBOUNDED ] }
  App:
    requirements:
    - db: { capability: Sql, relationship: ConnectsTo }
