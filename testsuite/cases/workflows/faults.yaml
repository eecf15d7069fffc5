# TOSCA 2.0, 13.2: a workflow names what exists, gives each required input, and does not inline itself.
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Backup:
    operations:
      save:
        inputs: { to: { type: string } }
node_types:
  Store:
    interfaces:
      Backup: { type: Backup }
service_template:
  node_templates:
    store: { type: Store }
  workflows:
    nightly:
      precondition: { $sum: [ 1, 2 ] }
      #             ^^^^^^^^^^^^^^^^^^ error: type-mismatch
      steps:
        a: { target: stor, activities: [ set_state: busy ] }
        #            ^^^^ error: unknown-template
        b: { target: store }
       #^ error: missing-keyname
        c:
          target: store
          activities:
          - call_operation: Restore.load
          #                 ^^^^^^^^^^^^ error: unknown-interface
          - call_operation: Backup.load
          #                 ^^^^^^^^^^^ error: unknown-operation
          - call_operation: Backup.save
          #                 ^^^^^^^^^^^ error: missing-input
          - call_operation: { operation: Backup.save, inputs: { to: 3 } }
          #                                                         ^ error: type-mismatch
          - inline: weekly
          #         ^^^^^^ error: unknown-workflow
          on_failure: [ alarm ]
          #             ^^^^^ error: unknown-workflow
    endless:
      steps:
        again: { target: store, activities: [ inline: endless ] }
        #                                             ^^^^^^^ warning: workflow-cycle
