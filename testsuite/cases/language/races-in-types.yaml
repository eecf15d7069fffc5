# Types that no template uses are analysed too, with the handlers of their interfaces.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
interface_types:
  Health:
    attributes:
      status: { type: string }
      probes: { type: integer, default: 0 }
    notifications: { probed: {} }
    handlers:
      record:
        event: probed
        action:
        - set:
            status: up
      count:
        event: probed
        action:
        - set:
            probes: $(self.probes + 1)
          # ^^^^^^ warning: lost-update
node_types:
  Server:
    interfaces:
      Front: { type: Health }
      Back: { type: Health }
    handlers:
      reset:
        event: created
        action:
        - set:
            interfaces.Front.status: down
          # ^^^^^^^^^^^^^^^^^^^^^^^ warning: conflicting-writes "Front.record"
