# TOSCA 2.0, 16.1 and 16.3: a derived type only narrows `members` and `targets`, and changes no trigger.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Sheep: {}
  Lamb: { derived_from: Sheep }
  Wolf: {}
group_types:
  Flock: { members: [ Sheep ] }
  Nursery: { derived_from: Flock, members: [ Lamb ] }
  Pack: { derived_from: Flock, members: [ Wolf ] }
  #                                       ^^^^ error: invalid-refinement
policy_types:
  Shear:
    targets: [ Sheep ]
    triggers:
      spring: { event: thaw, action: [ set_state: shorn ] }
  Hunt: { derived_from: Shear, targets: [ Wolf ] }
  #                                       ^^^^ error: invalid-refinement
  Trim:
    derived_from: Shear
    triggers:
      autumn: { event: frost, action: [ set_state: trimmed ] }
      spring: { event: thaw, action: [ set_state: trimmed ] }
     #^^^^^^ error: invalid-refinement
