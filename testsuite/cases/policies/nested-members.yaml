# TOSCA 2.0, 16.2 and 16.4: the nodes of a group that is a member or a target have the node types that are allowed there.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Sheep: {}
  Lamb: { derived_from: Sheep }
  Wolf: {}
group_types:
  Flock: { members: [ Sheep ] }
  Crowd: {}
policy_types:
  Shear: { targets: [ Sheep ] }
  Count: { targets: [ Crowd ] }
service_template:
  node_templates:
    lamb: { type: Lamb }
    wolf: { type: Wolf }
  groups:
    young: { type: Crowd, members: [ lamb ] }
    pack: { type: Crowd, members: [ wolf ] }
    all: { type: Crowd, members: [ young, pack ] }
    safe: { type: Flock, members: [ young ] }
    unsafe: { type: Flock, members: [ all ] }
    #                                 ^^^ warning: nonstandard-definition "`wolf`"
  policies:
  - census: { type: Count, targets: [ all ] }
  - bold: { type: Shear, targets: [ pack ] }
  #                                 ^^^^ warning: nonstandard-definition
