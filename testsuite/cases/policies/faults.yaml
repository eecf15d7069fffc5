# TOSCA 2.0, 16: members and targets exist and fit the type, and a trigger has an event and an action.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Sheep: {}
  Wolf: {}
group_types:
  Flock: { members: [ Sheep ] }
policy_types:
  Shear: { targets: [ Sheep ] }
  Count:
    properties: { by: { type: integer } }
service_template:
  node_templates:
    sheep: { type: Sheep }
    wolf: { type: Wolf }
  groups:
    mixed: { type: Flock, members: [ sheep, wolf ] }
    #                                       ^^^^ error: unfit-member
    stray: { type: Flock, members: [ goat ] }
    #                                ^^^^ error: unknown-template
  policies:
  - bold: { type: Shear, targets: [ wolf ] }
  #                                 ^^^^ error: unfit-member
  - vague: { type: Count }
  # ^^^^^ error: missing-property
  - idle:
      type: Shear
      targets: [ sheep ]
      triggers:
        never: { action: [ set_state: shorn ] }
       #^^^^^ error: missing-keyname
        empty: { event: spring }
       #^^^^^ error: missing-keyname
