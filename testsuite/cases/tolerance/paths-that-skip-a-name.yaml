# Simple Profile files leave out the capability of an attribute, and name a policy by its type.
expect: /outputs/depth/expr = {"ref": {"entity": "well[0]", "capability": "water", "attribute": "depth"}}
output: limit = 7
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
capability_types:
  Water: { attributes: { depth: { type: integer } } }
node_types:
  Well: { capabilities: { water: Water } }
policy_types:
  Ration: { properties: { limit: { type: integer } } }
topology_template:
  node_templates:
    well: { type: Well }
  policies:
  - summer: { type: Ration, properties: { limit: 7 } }
  outputs:
    depth: { value: { get_attribute: [ well, depth ] } }
    #                                        ^^^^^ warning: nonstandard-value
    limit: { value: { get_property: [ Ration, limit ] } }
    #                                 ^^^^^^ warning: nonstandard-value
