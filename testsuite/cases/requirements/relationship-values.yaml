# TOSCA 2.0, 7.4 and 8.5: a relationship's values are checked as a node's are, in a template and in an assignment.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Port: {}
relationship_types:
  Calls:
    properties: { retries: { type: integer } }
node_types:
  Peer:
    capabilities: { port: Port }
    requirements:
    - api: { capability: Port, relationship: Calls }
service_template:
  relationship_templates:
    odd: { type: Calls, properties: { retries: 1, pause: 2 } }
    #                                             ^^^^^ error: unknown-property
    lost: { type: Rings }
    #             ^^^^^ error: unknown-type
  node_templates:
    server: { type: Peer }
    bare: { type: Peer, requirements: [ api: server ] }
    #                                   ^^^ error: missing-property
    unfit:
      type: Peer
      requirements:
      - api: { node: server, relationship: { properties: { retries: few } } }
      #                                                             ^^^ error: type-mismatch
