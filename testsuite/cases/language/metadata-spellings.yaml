# A standard file states mutability and secrecy in `metadata`.
input: password=hunter2
expect: /nodes/db[0]/properties/engine/mutability = "immutable"
expect: /nodes/db[0]/attributes/uid/mutability = "immutable"
expect: /nodes/db[0]/properties/dsn/sensitive = true
expect: /nodes/db[0]/properties/dsn/expr/args/1 = {"input": "password"}
absent: /inputs/password/value
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Database:
    properties:
      engine: { type: string, metadata: { scarpia.mutability: immutable } }
      dsn: { type: string }
    attributes:
      uid: { type: string, metadata: { scarpia.mutability: immutable } }
service_template:
  inputs:
    password: { type: string, metadata: { scarpia.sensitive: "true" } }
  node_templates:
    db:
      type: Database
      properties:
        engine: postgres
        dsn: { $concat: [ "admin:", { $get_input: password } ] }
