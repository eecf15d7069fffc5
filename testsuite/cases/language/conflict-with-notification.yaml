# A notification's mapping conflicts with a declared handler. Two mappings alone are standard TOSCA, and stay quiet.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
interface_types:
  Watch: { notifications: { up: {}, down: {} } }
node_types:
  Server:
    attributes:
      state: { type: string }
      load: { type: integer }
    interfaces:
      Watch:
        type: Watch
        notifications:
          up:
            outputs:
              state: { type: string, mapping: [ SELF, state ] }
              load: { type: integer, mapping: [ SELF, load ] }
          down:
            outputs:
              load: { type: integer, mapping: [ SELF, load ] }
    handlers:
      reset:
        event: created
        concurrency: serial
        action:
        - set: { state: new }
        #        ^^^^^ warning: conflicting-writes "notification `Watch.up`"
service_template:
  node_templates:
    server: { type: Server }
