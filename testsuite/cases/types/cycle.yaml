# TOSCA 2.0, 6.4.2: a cycle is reported once, and its users are not reported.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Hen: { derived_from: Egg }
  #                    ^^^ error: type-cycle
  Egg: { derived_from: Hen }
  Chick: { derived_from: Egg }
data_types:
  Loop: { derived_from: Loop }
  #                     ^^^^ error: type-cycle
