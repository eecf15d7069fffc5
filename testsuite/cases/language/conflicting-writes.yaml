# Two handlers write one attribute, and are not both serial. An operation's output counts for the handler that calls it.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
interface_types:
  Probe: { operations: { run: {} } }
node_types:
  Door:
    attributes:
      neither: { type: string }
      one: { type: string }
      both: { type: string }
      probed: { type: string }
    interfaces:
      Probe:
        type: Probe
        operations:
          run:
            outputs:
              state: { type: string, mapping: [ SELF, probed ] }
    events: { opened: {}, closed: {} }
    handlers:
      open:
        event: opened
        action:
        - set: { neither: open }
      close:
        event: closed
        action:
        - set: { neither: closed }
        #        ^^^^^^^ warning: conflicting-writes "`open` and `close`"
      lock:
        event: closed
        action:
        - set: { one: locked }
        #        ^^^ warning: conflicting-writes "give `lock` `concurrency: serial`"
      unlock:
        event: opened
        concurrency: serial
        action:
        - set: { one: unlocked, both: unlocked, probed: unknown }
      bolt:
        event: closed
        concurrency: serial
        action:
        - set: { both: bolted }
      probe:
        event: created
        action:
        - call_operation: Probe.run
        #                 ^^^^^^^^^ warning: conflicting-writes
service_template:
  node_templates:
    door: { type: Door, count: 30 }
