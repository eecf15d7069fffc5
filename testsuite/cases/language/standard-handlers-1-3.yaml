# Simple Profile 1.3: the same, from its own notation.
expect: /nodes/server[0]/handlers/Watch.loaded:outputs/event/payload/load/type = "integer"
expect: /nodes/server[0]/handlers/Watch.loaded:outputs/writes = [{"entity": "server[0]", "attribute": "load"}]
expect: /nodes/server[0]/handlers/policy:scale.high/event/kind = "notification"
expect: /nodes/server[0]/handlers/policy:scale.high/condition/call = "greater_than"
expect: /nodes/server[0]/handlers/policy:scale.high/action = [{"call_operation": {"entity": "server[0]", "interface": "Standard", "operation": "configure"}}]
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
interface_types:
  Watch:
    derived_from: tosca.interfaces.Root
    notifications: { loaded: {} }
node_types:
  Server:
    derived_from: tosca.nodes.Root
    attributes:
      load: { type: integer }
    interfaces:
      Watch:
        type: Watch
        notifications:
          loaded:
            outputs:
              load: [ SELF, load ]
topology_template:
  node_templates:
    server: { type: Server }
  policies:
  - scale:
      type: tosca.policies.Scaling
      targets: [ server ]
      triggers:
        high:
          event: Watch.loaded
          condition:
          - load: [ greater_than: 80 ]
          action: [ call_operation: Standard.configure ]
