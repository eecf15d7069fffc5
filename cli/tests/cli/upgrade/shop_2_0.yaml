# The shop.
tosca_definitions_version: tosca_2_0  # old

# its name

metadata:
  template_name: shop
  template_version: "1.10"

imports:
  - profile: org.oasis-open.simple:2.0
  - tosca_simple_types.yaml

dsl_definitions:
  small: &small
    num_cpus: 1
    mem_size: 512 MB  # enough
  ports: &ports [ 80, 443 ]

data_types:
  Code:
    derived_from: string
    version: "1.0"
    validation:  # all of these
      $and:
        # not too short
        - $greater_or_equal: [ { $length: [ $value ] }, 2 ]  # two
        - $matches: [ $value, '^(?:[a-z]\d+)$(?!\n)' ]
        - $valid_values:
            - $value
            - - a1  # first
              # the other
              - b2

node_types:
  App:
    derived_from: SoftwareComponent
    properties:
      port:
        type: integer
        validation: &bounds
          $and:
            - $greater_or_equal: [ $value, 1 ]
            - $less_or_equal: [ $value, 65535 ]
      admin_port: { type: integer, required: false, validation: *bounds }
      web_port: { type: integer, default: 80, validation: { $valid_values: [ $value, *ports ] } }
      code: { type: Code, default: a1 }
      opened: { type: timestamp, default: "2020-01-02" }
      price: { type: string, default: $$5 }
      timeout: { type: Scalar.Time, default: 2 m }
      window: { type: Range, default: [ 1, 5 ], validation: { $and: [ { $greater_or_equal: [ { $value: [ 0 ] }, 0 ] }, { $less_or_equal: [ { $value: [ 1 ] }, 9 ] } ] } }
    requirements:
      - store:
          capability: Endpoint.Database
          count_range: [ 1, 1 ]  # one
      - cache:
          capability: Endpoint
          count_range: [ 0, 2 ]
    interfaces:
      Standard:
        operations:
          create: create.sh  # makes it
          # and then
          start:
            implementation: start.sh
            inputs:
              db_port:
                default: { $get_property: [ SELF, RELATIONSHIP, store, CAPABILITY, port ] }
        inputs:
          cpus:
            default: { $get_property: [ SELF, RELATIONSHIP, host, TARGET, CAPABILITY, host, num_cpus ] }
  Bare:
    derived_from: Root
  # colour: red
  Flow: { properties: { a: { type: string } }, derived_from: Root }

service_template:
  inputs:
    port: { type: integer, default: 8080 }
  node_templates:
    server:
      type: Compute
      capabilities:
        host:
          properties: *small
    dbms:
      type: DBMS
      requirements:
        - host: { count: 1 }
    db:
      type: Database
      # user:
      properties: { name: "12" }
      capabilities:
        database_endpoint: { properties: { port: 5432 } }
      requirements:
        - host: dbms
    app:
      type: App
      properties:
        port: { $get_input: port }
        component_version: "2.0"
      artifacts:
        script:
          file: create.sh
          type: File
      requirements:
        - host:
            node_filter:
              $greater_or_equal:
                - $get_property: [ SELF, TARGET, CAPABILITY, host, mem_size ]
                - 256 MB
        - store: db
      interfaces:
        Standard:
          operations:
            stop:
              inputs:
                # description: Seconds.
                grace: 5  # short
  policies:
    - near:
        type: Placement
        targets: [ app ]
  workflows:
    restart:
      precondition:
        $equal: [ { $get_attribute: [ app, state ] }, started ]
      steps:
        stop:
          target: app
          filter:
            - $valid_values: [ { $get_attribute: [ SELF, state ] }, [ started, error ] ]
          activities:
            - call_operation: Standard.stop
  outputs:
    url:
      value: { $concat: [ "http://", { $get_attribute: [ server, public_address ] }, ":", "80" ] }
