# Simple Profile 1.3, 3.6.21: a filter picks nodes by template or type, and says where the condition's attribute is.
expect: /ir_version = "1.0"
expect: /nodes/oven[0]/handlers/policy:guard.own/reads = [{"entity": "oven[0]", "capability": "tray", "attribute": "load"}]
expect: /nodes/oven[0]/handlers/policy:guard.far/reads = [{"entity": "mains[0]", "attribute": "load"}]
expect: /nodes/oven[0]/handlers/policy:guard.typed/reads = [{"entity": "mains[0]", "capability": "outlet", "attribute": "load"}]
expect: /nodes/oven[0]/handlers/policy:guard.far/action/0/call_operation/entity = "oven[0]"
absent: /nodes/mains[0]/handlers/policy:guard.typed
expect: /nodes/mains[0]/handlers/policy:guard.lost/event/name = "surge"
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
capability_types:
  Gauge:
    attributes: { load: { type: integer } }
node_types:
  Mains:
    attributes: { load: { type: integer } }
    capabilities: { outlet: Gauge }
  Oven:
    attributes: { load: { type: integer } }
    capabilities: { tray: Gauge }
    requirements: [ supply: Gauge ]
topology_template:
  node_templates:
    mains: { type: Mains }
    oven: { type: Oven, requirements: [ supply: mains ] }
  policies:
  - guard:
      type: tosca.policies.Root
      targets: [ mains, oven ]
      triggers:
        own:
          event: surge
          target_filter: { node: oven, capability: tray }
          condition: [ load: [ greater_than: 9 ] ]
          action: [ call_operation: Standard.stop ]
        far:
          event: surge
          target_filter: { node: oven, requirement: supply }
          condition: [ load: [ greater_than: 9 ] ]
          action: [ call_operation: Standard.stop ]
        typed:
          event: surge
          target_filter: { node: Oven, requirement: supply, capability: Gauge }
          condition: [ load: [ greater_than: 9 ] ]
          action: [ call_operation: Standard.stop ]
        idle:
          event: surge
          target_filter: { node: oven, capability: tray }
          #                                        ^^^^ warning: ignored-keyname
          action: [ call_operation: Standard.stop ]
        lost:
          event: surge
          target_filter: { node: stove }
          #                      ^^^^^ warning: nonstandard-definition
          action: [ call_operation: Standard.stop ]
