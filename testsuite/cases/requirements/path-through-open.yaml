# TOSCA 2.0, 10.3: a path through an open requirement names it, and is typed by its `node`.
expect: /nodes/app[0]/properties/port/expr/ref = {"requirement": "app[0].data[0]", "via": ["target"], "property": "port"}
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Sql: {}
relationship_types:
  Reads: {}
node_types:
  Database:
    properties: { port: { type: integer } }
    capabilities: { sql: Sql }
  App:
    properties:
      port: { type: integer, default: { $get_property: [ SELF, RELATIONSHIP, data, TARGET, port ] } }
    requirements:
    - data: { capability: Sql, node: Database, relationship: Reads, count_range: [ 1, 1 ] }
service_template:
  node_templates:
    app: { type: App }
