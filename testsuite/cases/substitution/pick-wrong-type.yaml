# A pick has to stand in for the node's type.
options: --substitute db=app.yaml
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    db: { type: Database }
   #^^ error: invalid-mapping "cannot stand in"
-- app.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    engine: { type: Engine }
  substitution_mappings:
    node_type: App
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
