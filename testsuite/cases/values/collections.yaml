# TOSCA 2.0, 9.1.3 and 9.2: defaults are filled in at every depth.
value: a.routes = {"home": [{"host": "a", "port": 80}, {"host": "b", "port": 81, "next": {"host": "c", "port": 80}}]}
value: a.names = []
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Address:
    properties:
      host: { type: string }
      port: { type: integer, default: 80 }
      next: { type: Address, required: false }
  Names: { derived_from: list, entry_schema: string }
node_types:
  Proxy:
    properties:
      routes:
        type: map
        entry_schema: { type: list, entry_schema: Address }
      names: { type: Names }
service_template:
  node_templates:
    a:
      type: Proxy
      properties:
        names: []
        routes:
          home:
          - { host: a }
          - { host: b, port: 81, next: { host: c } }
