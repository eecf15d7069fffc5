# TOSCA 2.0, 8.5.2: an assignment may name the target's capability, or a narrower type of it.
expect: /relationships/*/capability = ["public", "admin", "admin"]
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Port: {}
  Secure: { derived_from: Port }
relationship_types:
  Calls: {}
node_types:
  Server:
    capabilities: { public: Port, admin: Secure }
  Client:
    requirements:
    - api: { capability: Port, relationship: Calls }
service_template:
  node_templates:
    server: { type: Server }
    a: { type: Client, requirements: [ api: server ] }
    b: { type: Client, requirements: [ api: { node: server, capability: admin } ] }
    c: { type: Client, requirements: [ api: { node: server, capability: Secure } ] }
