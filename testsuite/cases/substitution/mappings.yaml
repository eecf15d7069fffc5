# TOSCA 2.0, 15.1 to 15.6: each kind of mapping reaches the IR, and a mapped requirement stays open.
options: --strict
expect: /substitution/properties/*/parameter = ["port", "label"]
expect: /substitution/properties/0/outer = {"capability": "sql", "property": "port"}
expect: /substitution/attributes/*/parameter = ["socket"]
expect: /substitution/capabilities/sql = {"template": "engine", "name": "listen"}
expect: /substitution/requirements/0/count = 2
expect: /substitution/interfaces/Admin/backup = "dump"
expect: /open_requirements/*/id = ["engine[0].host[0]", "engine[0].host[1]"]
targets: engine.host =
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  inputs:
    label: { type: string }
    port: { type: integer }
  node_templates:
    engine: { type: Engine }
    spare: { type: Machine }
  outputs:
    socket: { value: { $get_attribute: [ engine, socket ] } }
  workflows:
    dump:
      steps:
        mark: { target: engine, activities: [ set_state: dumped ] }
  substitution_mappings:
    node_type: Database
    substitution_filter: { $equal: [ { $get_property: [ SELF, engine ] }, postgres ] }
    properties:
      engine: label
      [ CAPABILITY, sql, port ]: port
    attributes:
      url: socket
    capabilities:
      sql: [ engine, listen ]
    requirements:
    - [ host, 2 ]: [ engine, host ]
    interfaces:
      Admin: { backup: dump }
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
