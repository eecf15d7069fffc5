# An immutable attribute has one source: an initial value, a handler or an output mapping.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
interface_types:
  Setup: { operations: { run: {}, rerun: {} } }
node_types:
  Disk:
    attributes:
      serial: { type: string, mutability: immutable }
      vendor: { type: string, mutability: immutable, default: acme }
      model: { type: string, mutability: immutable }
      slot: { type: string, mutability: immutable }
      label: { type: string, mutability: immutable }
    interfaces:
      Setup:
        type: Setup
        operations:
          run:
            outputs:
              model: { type: string, mapping: [ SELF, model ] }
              slot: { type: string, mapping: [ SELF, slot ] }
          rerun:
            outputs:
              slot: { type: string, mapping: [ SELF, slot ] }
              #                              ^^^^^^^^^^^^^^ error: write-to-immutable
    events:
      found: {}
    handlers:
      first:
        event: created
        action:
        - set:
            serial: a
            vendor: b
          # ^^^^^^ error: write-to-immutable "2 sources"
            model: c
          # ^^^^^ error: write-to-immutable
            label: d
          # ^^^^^ error: write-to-immutable
      second:
        event: found
        action:
        - set:
            serial: b
          # ^^^^^^ error: write-to-immutable
service_template:
  node_templates:
    disk:
      type: Disk
      count: 40
      attributes: { label: given }
