# The shop.
tosca_definitions_version: tosca_simple_yaml_1_1  # old

template_name: shop  # its name
template_version: 1.10

dsl_definitions:
  small: &small
    num_cpus: 1
    mem_size: 512mb  # enough
  ports: &ports [ 80, 443 ]

data_types:
  Code:
    derived_from: string
    version: 1.0
    constraints:  # all of these
      # not too short
      - min_length: 2  # two
      - pattern: '[a-z]\d+'
      - valid_values:
          - a1  # first
          # the other
          - b2

node_types:
  App:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      port:
        type: integer
        constraints: &bounds
          - in_range: [ 1, 65535 ]
      admin_port: { type: integer, required: no, constraints: *bounds }
      web_port: { type: integer, default: 80, constraints: [ valid_values: *ports ] }
      code: { type: Code, default: a1 }
      opened: { type: timestamp, default: !!timestamp 2020-1-2 }
      price: { type: string, default: $5 }
      timeout: { type: scalar-unit.time, default: 2m }
      window: { type: range, default: [ 1, 5 ], constraints: [ in_range: [ 0, 9 ] ] }
    requirements:
      - store: tosca.capabilities.Endpoint.Database  # one
      - cache:
          capability: tosca.capabilities.Endpoint
          occurrences: [ 0, 2 ]
    interfaces:
      Standard:
        create: create.sh  # makes it
        inputs:
          cpus: { get_property: [ HOST, host, num_cpus ] }
        # and then
        start:
          implementation: start.sh
          inputs:
            db_port: { get_property: [ SELF, store, port ] }
  Bare:
  Flow: { properties: { a: { type: string, default: null, colour: red } } }

topology_template:
  inputs:
    port: { type: integer, default: "8080" }
  node_templates:
    server:
      type: Compute
      capabilities:
        host:
          properties: *small
    dbms:
      type: DBMS
    db:
      type: tosca:Database
      properties: { name: 12, user: }
      capabilities:
        database_endpoint: { properties: { port: 5432 } }
      requirements:
        host: dbms
    app:
      type: App
      properties:
        port: { get_input: port }
        component_version: 2
      artifacts:
        script: create.sh
      requirements:
        - host:
            node_filter:
              capabilities:
                - host:
                    properties:
                      - mem_size: { greater_or_equal: 256 MB }
        - store: db
      interfaces:
        Standard:
          stop:
            inputs:
              grace:
                type: integer
                description: Seconds.
                value: 5  # short
  policies:
    near:
      type: tosca.policies.Placement
      targets: [ app ]
  workflows:
    restart:
      preconditions:
        - target: app
          condition:
            - assert:
                - state: [ { equal: started } ]
      steps:
        stop:
          target: app
          filter:
            - state: [ { valid_values: [ started, error ] } ]
          activities:
            - call_operation: Standard.stop
  outputs:
    url:
      value: { concat: [ "http://", { get_attribute: [ server, public_address ] }, ":", 80 ] }
