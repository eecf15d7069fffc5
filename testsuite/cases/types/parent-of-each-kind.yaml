# TOSCA 2.0, 6.4.2: a parent is a type of the same kind.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Shop: {}
  Kiosk: { derived_from: Shopp }
  #                      ^^^^^ error: unknown-type "Shop"
artifact_types:
  Plan: { derived_from: Shop }
  #                     ^^^^ error: unknown-type
capability_types:
  Door: { derived_from: Shop }
  #                     ^^^^ error: unknown-type
data_types:
  Address: { derived_from: Shop }
  #                        ^^^^ error: unknown-type
group_types:
  Chain: { derived_from: Shop }
  #                      ^^^^ error: unknown-type
interface_types:
  Admin: { derived_from: Shop }
  #                      ^^^^ error: unknown-type
policy_types:
  Hours: { derived_from: Shop }
  #                      ^^^^ error: unknown-type
relationship_types:
  Supplies: { derived_from: Shop }
  #                         ^^^^ error: unknown-type
