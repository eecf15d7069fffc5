# TOSCA 2.0: a notification with mappings and a policy trigger come out as handlers, with no finding.
expect: /nodes/server[0]/handlers/Watch.loaded:outputs/event/kind = "notification"
expect: /nodes/server[0]/handlers/Watch.loaded:outputs/writes = [{"entity": "server[0]", "attribute": "load"}]
expect: /nodes/server[0]/handlers/policy:scale.high/event/name = "loaded"
expect: /nodes/server[0]/handlers/policy:scale.high/reads = [{"entity": "server[0]", "attribute": "load"}]
expect: /nodes/server[0]/handlers/policy:scale.high/writes = [{"entity": "server[0]", "attribute": "load"}]
expect: /nodes/server[0]/handlers/policy:scale.alarm/event = {"kind": "external", "name": "pager"}
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Watch:
    operations: { shed: {} }
    notifications: { loaded: {} }
policy_types: { Scale: {} }
node_types:
  Server:
    attributes:
      load: { type: integer }
    interfaces:
      Watch:
        type: Watch
        operations:
          shed:
            outputs:
              load: { type: integer, mapping: [ SELF, load ] }
        notifications:
          loaded:
            outputs:
              load: { type: integer, mapping: [ SELF, load ] }
service_template:
  node_templates:
    server: { type: Server }
  policies:
  - scale:
      type: Scale
      targets: [ server ]
      triggers:
        high:
          event: Watch.loaded
          condition: { $greater_than: [ { $get_attribute: [ SELF, load ] }, 80 ] }
          action: [ call_operation: Watch.shed ]
        alarm:
          event: pager
          action: [ call_operation: Watch.shed ]
