# TOSCA 2.0, 5.3 and 6.4: each keyname holds one kind of YAML value.
-- main.yaml --
tosca_definitions_version: tosca_2_0
metadata: text
#         ^^^^ error: wrong-shape
description: [ a ]
#            ^^^^^ error: wrong-shape
imports: types.yaml
#        ^^^^^^^^^^ error: wrong-shape
group_types: [ Team ]
#            ^^^^^^^^ error: wrong-shape
node_types:
  Shop: text
  #     ^^^^ error: wrong-shape
  Cart:
    derived_from: [ Shop ]
    #             ^^^^^^^^ error: wrong-shape
  Till:
    version: one
    #        ^^^ error: invalid-literal
