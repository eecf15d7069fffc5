# TOSCA 2.0, 7.3, 8.1, 16.1 and 16.3: a derived type can only narrow a list of valid types.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Cat: {}
  Lion: { derived_from: Cat }
  Dog: {}
capability_types:
  Bowl: { valid_source_node_types: [ Cat ] }
  Trough: { derived_from: Bowl, valid_source_node_types: [ Lion ] }
  Bone: { derived_from: Bowl, valid_source_node_types: [ Dog ] }
  #                                                      ^^^ error: invalid-refinement
  Perch: { valid_relationship_types: [ SitsOn ] }
  #                                    ^^^^^^ error: unknown-type
relationship_types:
  Eats: { valid_capability_types: [ Trough ], valid_target_node_types: [ Cat ] }
  Laps: { derived_from: Eats, valid_capability_types: [ Bowl ] }
  #                                                     ^^^^ error: invalid-refinement
  Chews: { derived_from: Eats, valid_target_node_types: [ Dog ] }
  #                                                       ^^^ error: invalid-refinement
group_types:
  Pride: { members: [ Lion ] }
  Pack: { derived_from: Pride, members: [ Dog ] }
  #                                       ^^^ error: invalid-refinement
policy_types:
  Feed: { targets: [ Cat, Pride ] }
  Walk: { derived_from: Feed, targets: [ Dog ] }
  #                                      ^^^ error: invalid-refinement
