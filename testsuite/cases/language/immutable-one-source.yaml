# Each of these has one source, also where two handlers call the operation that has the mapping.
expect: /nodes/disk[1]/attributes/*/mutability = ["mutable", "immutable", "immutable", "immutable"]
-- main.yaml --
tosca_definitions_version: scarpia_1_0
interface_types:
  Setup: { operations: { run: {} } }
node_types:
  Disk:
    attributes:
      address: { type: string }
      model: { type: string, mutability: immutable }
      serial: { type: string, mutability: immutable }
      vendor: { type: string, mutability: immutable, default: acme }
    interfaces:
      Setup:
        type: Setup
        operations:
          run:
            outputs:
              model: { type: string, mapping: [ SELF, model ] }
    events:
      found: {}
    handlers:
      first:
        event: created
        action:
        - call_operation: Setup.run
        - set: { serial: $(self.address) }
        on_failure:
        - set: { serial: unknown }
      second:
        event: found
        action:
        - call_operation: Setup.run
service_template:
  node_templates:
    disk: { type: Disk, count: 2 }
