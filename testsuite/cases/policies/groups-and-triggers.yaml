# TOSCA 2.0, 16: a policy reaches the members of its groups, and its triggers become their handlers.
expect: /groups/group:front/members = ["web[0]", "web[1]"]
expect: /groups/group:front/properties/zone/value = "eu"
expect: /policies/policy:heal/targets = ["web[0]", "web[1]"]
expect: /policies/policy:heal/properties/tries/value = 3
expect: /nodes/web[1]/handlers/policy:heal.down/event = {"kind": "external", "name": "outage"}
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Admin:
    operations: { restart: {} }
node_types:
  Server:
    interfaces:
      Admin: { type: Admin }
group_types:
  Tier:
    members: [ Server ]
    properties: { zone: { type: string } }
policy_types:
  Healing:
    targets: [ Tier ]
    properties: { tries: { type: integer, default: 3 } }
service_template:
  node_templates:
    web: { type: Server, count: 2 }
  groups:
    front: { type: Tier, members: [ web ], properties: { zone: eu } }
  policies:
  - heal:
      type: Healing
      targets: [ front ]
      triggers:
        down:
          event: outage
          action: [ call_operation: Admin.restart ]
