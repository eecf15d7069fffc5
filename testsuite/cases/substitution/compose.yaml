# TOSCA 2.0, 15: values go in and out, and relationships reach the inner nodes and the outer targets.
options: --catalog catalog
expect: /nodes/*/id = ["a[0]", "b[0]", "db[0]/engine[0]", "db[0]/engine[1]", "db[0]", "app[0]"]
expect: /nodes/2/parent = "db[0]"
expect: /nodes/2/properties/label/expr = {"input": "engine"}
expect: /nodes/3/properties/zones/value = ["east", "west"]
expect: /nodes/db[0]/attributes/url/expr = {"ref": {"entity": "db[0]/engine[0]", "attribute": "socket"}}
expect: /workflows/db[0]~1Admin.backup/steps/mark/tasks/*/entity = ["db[0]/engine[0]", "db[0]/engine[1]"]
targets: app.db = db[0]/engine[0]
targets: db[0]/engine[1].host = a[0] b[0]
absent: /open_requirements
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  inputs:
    engine: { type: string }
  node_templates:
    a: { type: Machine, properties: { zone: east } }
    b: { type: Machine, properties: { zone: west } }
    db:
      type: Database
      directives: [ substitute ]
      properties: { engine: { $get_input: engine }, replicas: 2 }
      requirements: [ host: a, host: b ]
    app: { type: App, requirements: [ db: db ] }
-- catalog/cluster.yaml --
tosca_definitions_version: tosca_2_0
imports: [ ../types.yaml ]
service_template:
  inputs:
    label: { type: string }
    size: { type: integer }
  node_templates:
    engine:
      type: Engine
      count: { $get_input: size }
      properties:
        label: { $get_input: label }
        zones: { $get_property: [ SELF, RELATIONSHIP, host, ALL, TARGET, zone ] }
  outputs:
    socket: { value: { $get_attribute: [ engine, 0, socket ] } }
  workflows:
    dump:
      steps:
        mark: { target: engine, activities: [ set_state: dumped ] }
  substitution_mappings:
    node_type: Database
    properties: { engine: label, replicas: size }
    attributes: { url: socket }
    capabilities:
      sql: [ engine, listen ]
    requirements:
    - host: [ engine, host ]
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
