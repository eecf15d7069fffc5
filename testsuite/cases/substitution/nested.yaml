# Substitution is recursive: capabilities lead inward, and targets are handed down, through each level.
options: --catalog catalog
targets: app.db = db[0]/engine[0]/core[0]
targets: db[0]/engine[0]/core[0].host = vm[0]
value: db[0]/engine[0]/core[0].label = "east"
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    vm: { type: Machine, properties: { zone: east } }
    db: { type: Database, directives: [ substitute ], requirements: [ host: vm ] }
    app: { type: App, requirements: [ db: db ] }
-- catalog/database.yaml --
tosca_definitions_version: tosca_2_0
imports: [ ../types.yaml ]
service_template:
  node_templates:
    engine: { type: Engine, directives: [ substitute ] }
  substitution_mappings:
    node_type: Database
    capabilities: { sql: [ engine, listen ] }
    requirements: [ host: [ engine, host ] ]
-- catalog/engine.yaml --
tosca_definitions_version: tosca_2_0
imports: [ ../types.yaml ]
service_template:
  node_templates:
    machine: { type: Machine, directives: [ select ] }
    core:
      type: Engine
      properties: { label: { $get_property: [ machine, zone ] } }
      requirements: [ host: machine ]
  substitution_mappings:
    node_type: Engine
    capabilities: { listen: [ core, listen ] }
    requirements: [ host: machine ]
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
