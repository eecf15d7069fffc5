# TOSCA 2.0, 8.5.5: allocations of a scalar add up across units.
targets: a.store = first
targets: b.store = second
targets: c.store = first
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Size: { derived_from: scalar, data_type: integer, units: { MB: 1, GB: 1000 } }
capability_types:
  Space:
    properties: { size: { type: Size, default: 1 GB } }
relationship_types:
  Fills: {}
node_types:
  Disk:
    capabilities: { space: Space }
  File:
    requirements:
    - store: { capability: Space, relationship: Fills }
service_template:
  node_templates:
    first: { type: Disk }
    second: { type: Disk }
    a: { type: File, requirements: [ store: { allocation: { size: 600 MB } } ] }
    b: { type: File, requirements: [ store: { allocation: { size: 600 MB } } ] }
    c: { type: File, requirements: [ store: { allocation: { size: 400 MB } } ] }
