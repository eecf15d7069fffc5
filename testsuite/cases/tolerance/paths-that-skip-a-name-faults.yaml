# A path cannot leave out a capability, or name a policy by its type, where two would fit.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
capability_types:
  Water: { attributes: { depth: { type: integer } } }
node_types:
  Well: { capabilities: { hot: Water, cold: Water } }
policy_types:
  Ration: { properties: { limit: { type: integer, default: 7 } } }
topology_template:
  node_templates:
    well: { type: Well }
  policies:
  - summer: { type: Ration }
  - winter: { type: Ration }
  outputs:
    depth: { value: { get_attribute: [ well, depth ] } }
    #                                        ^^^^^ error: unknown-attribute
    limit: { value: { get_property: [ Ration, limit ] } }
    #                                 ^^^^^^ error: unknown-template
