# TOSCA 2.0, 9.9, 9.10 and 11.1 to 11.7: an assignment fits the interface, and a mapping fits its attribute.
-- run.sh --
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Admin:
    operations:
      start:
        inputs:
          port: { type: integer, required: false }
          mode: { type: string, value: safe }
        outputs:
          pid: { type: integer }
          log: { type: string }
  Eager:
    operations:
      start: { implementation: run.sh }
      #                        ^^^^^^ error: ineffective-keyname
node_types:
  Daemon:
    attributes: { pid: { type: integer } }
    interfaces:
      Admin: { type: Admin }
  Other:
    derived_from: Daemon
    interfaces:
      Admin: { type: Eager }
      #              ^^^^^ error: invalid-refinement
service_template:
  node_templates:
    a:
      type: Daemon
      interfaces:
        Admin:
          operations:
            strat: run.sh
           #^^^^^ error: unknown-operation
            start:
              inputs:
                port: high
                #     ^^^^ error: type-mismatch
                mode: fast
               #^^^^ error: fixed-value
              outputs:
                pid: [ SELF, process ]
                #            ^^^^^^^ error: unknown-attribute
                log: [ SELF, pid ]
                #            ^^^ error: type-mismatch
          notifications:
            died: {}
           #^^^^ error: unknown-operation
