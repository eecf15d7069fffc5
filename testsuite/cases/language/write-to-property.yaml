# `set` writes attributes. An output mapping makes a property's attribute its own, unless the property is immutable.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
interface_types:
  Setup: { operations: { run: {} } }
node_types:
  Server:
    properties:
      port: { type: integer, default: 80 }
      zone: { type: string, default: a, mutability: immutable }
    attributes:
      load: { type: integer }
    interfaces:
      Setup:
        type: Setup
        operations:
          run:
            outputs:
              port: { type: integer, mapping: [ SELF, port ] }
              zone: { type: string, mapping: [ SELF, zone ] }
              #                                      ^^^^ error: write-to-property
    handlers:
      start:
        event: created
        action:
        - set:
            port: 8080
          # ^^^^ error: write-to-property
            load: 0
            lode: 0
          # ^^^^ error: unknown-attribute "load"
service_template:
  node_templates:
    server: { type: Server, count: 3 }
