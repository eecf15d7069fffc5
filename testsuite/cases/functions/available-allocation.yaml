# TOSCA 2.0, 10.2.1.8: what is left of a capability's property is read through the graph.
expect: /outputs/left/type = "integer"
expect: /outputs/left/expr/ref = {"entity": "disk[0]", "capability": "space", "allocation": "blocks"}
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Space:
    properties: { blocks: { type: integer, default: 10 } }
node_types:
  Disk:
    capabilities: { space: Space }
service_template:
  node_templates:
    disk: { type: Disk }
  outputs:
    left: { value: { $available_allocation: [ disk, CAPABILITY, space, blocks ] } }
