# A small service with something in each section of the IR.
tosca_definitions_version: tosca_2_0
capability_types:
  Socket: {}
relationship_types:
  Uses: {}
interface_types:
  Life:
    operations:
      start: {}
group_types:
  Team: {}
policy_types:
  Rule: {}
node_types:
  App:
    properties:
      port:
        type: integer
        validation: { $greater_than: [ $value, 0 ] }
    attributes:
      state: { type: string }
    capabilities:
      socket: Socket
    requirements:
      - peer: { capability: Socket, relationship: Uses }
    interfaces:
      Life:
        type: Life
        operations:
          start: start.sh
service_template:
  inputs:
    port: { type: integer }
  node_templates:
    a:
      type: App
      properties: { port: 80 }
    b:
      type: App
      properties: { port: { $get_input: port } }
      requirements:
        - peer: a
  groups:
    all: { type: Team, members: [ a, b ] }
  policies:
    - heal:
        type: Rule
        targets: [ a ]
        triggers:
          lost:
            event: lost
            action: [ call_operation: Life.start ]
  workflows:
    begin:
      steps:
        first:
          target: a
          activities: [ call_operation: Life.start ]
  outputs:
    state: { value: { $get_attribute: [ a, state ] } }
