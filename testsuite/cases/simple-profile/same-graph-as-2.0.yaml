# One service in both dialects gives the same nodes, values and relationships.
same-graph: older.yaml
value: app[0].url = "db.example:5432"
value: large.size = {"value": 8000, "unit": "B"}
targets: app.data = large
-- run.sh --
-- older.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
artifact_types:
  Script: {}
capability_types:
  Sql:
    properties:
      port: { type: integer, default: 5432, constraints: [ in_range: [ 1, 65535 ] ] }
interface_types:
  Admin:
    operations: { start: {} }
relationship_types:
  Uses: { valid_target_types: [ Sql ] }
node_types:
  Store:
    properties:
      size: { type: scalar-unit.size }
    attributes:
      address: { type: string }
    capabilities: { sql: Sql }
  App:
    properties:
      url: { type: string }
      peer: { type: string }
    requirements:
    - data: { capability: Sql, node: Store, relationship: Uses }
    interfaces:
      Admin: { type: Admin }
topology_template:
  inputs:
    domain: { type: string, default: db.example }
  node_templates:
    small: { type: Store, properties: { size: 1 kB } }
    large: { type: Store, properties: { size: 8 kB } }
    app:
      type: App
      properties:
        url: { join: [ [ { get_input: domain }, "5432" ], ":" ] }
        peer: { concat: [ "tcp://", { get_attribute: [ small, address ] } ] }
      requirements:
      - data:
          node_filter:
            properties:
            - size: { greater_than: 4 kB }
      interfaces:
        Admin:
          start:
            implementation:
              primary: { type: Script, file: run.sh }
            inputs:
              port: { get_property: [ SELF, data, port ] }
  outputs:
    port: { value: { get_property: [ large, sql, port ] } }
-- main.yaml --
tosca_definitions_version: tosca_2_0
artifact_types:
  Script: {}
data_types:
  scalar-unit.size: { derived_from: scalar, data_type: integer, units: { B: 1, kB: 1000 } }
capability_types:
  Sql:
    properties:
      port: { type: integer, default: 5432, validation: { $less_than: [ $value, 65536 ] } }
relationship_types:
  Uses: { valid_capability_types: [ Sql ] }
interface_types:
  Admin:
    operations: { start: {} }
node_types:
  App:
    properties: { url: { type: string }, peer: { type: string } }
    requirements:
    - data: { capability: Sql, node: Store, relationship: Uses, count_range: [ 1, 1 ] }
    interfaces: { Admin: { type: Admin } }
  Store:
    properties: { size: { type: scalar-unit.size } }
    attributes: { address: { type: string } }
    capabilities: { sql: Sql }
service_template:
  inputs:
    domain: { type: string, default: db.example }
  node_templates:
    small: { type: Store, properties: { size: 1000 B } }
    large: { type: Store, properties: { size: 8000 B } }
    app:
      type: App
      properties:
        url: { $join: [ [ { $get_input: domain }, "5432" ], ":" ] }
        peer: { $concat: [ "tcp://", { $get_attribute: [ small, address ] } ] }
      requirements:
      - data:
          node_filter: { $greater_than: [ { $get_property: [ SELF, TARGET, size ] }, 4 kB ] }
      interfaces:
        Admin:
          operations:
            start:
              implementation:
                primary: { type: Script, file: run.sh }
              inputs:
                port: { $get_property: [ SELF, RELATIONSHIP, data, CAPABILITY, port ] }
  outputs:
    port: { value: { $get_property: [ large, CAPABILITY, sql, port ] } }
