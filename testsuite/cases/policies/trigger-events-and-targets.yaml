# TOSCA 2.0, 16.4 and 16.5: an event under an interface's name is one of its notifications, a call needs a target,
# and a policy's triggers apply in addition to those of its type.
expect: /nodes/oven[0]/handlers/policy:safety.smoke/action = [{"set_state": "off"}]
expect: /nodes/oven[0]/handlers/policy:safety.smoke:type/action = [{"set_state": "alarmed"}]
expect: /policies/policy:loose/handlers/policy:loose.smoke/action = [{"set_state": "alarmed"}]
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Sensor:
    operations: { reset: {} }
    notifications: { smoke: {} }
node_types:
  Oven:
    interfaces: { sensor: { type: Sensor } }
policy_types:
  Safety:
    triggers:
      smoke: { event: sensor.smoke, action: [ set_state: alarmed ] }
service_template:
  node_templates:
    oven: { type: Oven }
  policies:
  - safety:
      type: Safety
      targets: [ oven ]
      triggers:
        smoke: { event: sensor.smoke, action: [ set_state: "off" ] }
        slip: { event: sensor.smoak, action: [ call_operation: sensor.reset ] }
        #              ^^^^^^^^^^^^ warning: nonstandard-definition "no notification"
        outside: { event: town.siren, action: [ call_operation: sensor.reset ] }
  - loose:
  # ^^^^^ warning: ignored-keyname "applies to no node"
      type: Safety
      triggers:
        nobody: { event: drill, action: [ call_operation: sensor.reset ] }
