# TOSCA 2.0, 9.10: an output that a type maps cannot be mapped again.
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Probe:
    operations:
      run:
        outputs: { load: { type: float } }
node_types:
  Server:
    attributes: { now: { type: float }, peak: { type: float } }
    interfaces:
      Probe:
        type: Probe
        operations:
          run:
            outputs: { load: { mapping: [ SELF, now ] } }
service_template:
  node_templates:
    web:
      type: Server
      interfaces:
        Probe:
          operations:
            run:
              outputs: { load: [ SELF, peak ] }
              #          ^^^^ error: fixed-value
