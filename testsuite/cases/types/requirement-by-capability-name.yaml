# TOSCA 2.0, 8.4 and 8.4.1: a capability may be named through `node`, and then stays. `node` must have the capability.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Port: {}
relationship_types:
  Calls: {}
node_types:
  Server:
    capabilities: { public: Port, admin: Port }
  Client:
    requirements:
    - api: { capability: public, node: Server, relationship: Calls }
    - lost: { capability: private, node: Server, relationship: Calls }
    #                     ^^^^^^^ error: unknown-type
  Operator:
    derived_from: Client
    requirements:
    - api: { capability: admin }
    #                    ^^^^^ error: invalid-refinement
