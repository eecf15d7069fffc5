# TOSCA 2.0, 6.8.4, 6.9.1 and 8.2: a name is used once in each section. Two sections may share one.
-- main.yaml --
tosca_definitions_version: tosca_2_0
repositories:
  depot: https://example.com/a
  depot: https://example.com/b
 #^^^^^ error: duplicate-key
data_types:
  Kiln: { derived_from: string }
  Kiln: { derived_from: string }
 #^^^^ error: duplicate-key
capability_types:
  Kiln: {}
relationship_types:
  Heats: {}
group_types:
  Batch: {}
node_types:
  Kiln:
    properties:
      heat: { type: integer, default: 1 }
      heat: { type: integer, default: 2 }
     #^^^^ error: duplicate-key
    capabilities:
      shelf: Kiln
      shelf: Kiln
     #^^^^^ error: duplicate-key
service_template:
  inputs:
    kiln: { type: string }
    kiln: { type: string }
   #^^^^ error: duplicate-key
  node_templates:
    kiln: { type: Kiln }
  relationship_templates:
    heats: { type: Heats }
    heats: { type: Heats }
   #^^^^^ error: duplicate-key
  groups:
    batch: { type: Batch }
    batch: { type: Batch }
   #^^^^^ error: duplicate-key
  outputs:
    kiln: { value: 1 }
    kiln: { value: 2 }
   #^^^^ error: duplicate-key
