# The second argument of get_property may name a capability, and an assigned false overrides a default of true (1.3
# 4.4.2).
output: is_buffered = false
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
capability_types:
  Feed:
    derived_from: tosca.capabilities.Root
    properties:
      buffered:
        type: boolean
        default: true
node_types:
  Ticker:
    derived_from: tosca.nodes.Root
    capabilities:
      feed:
        type: Feed
topology_template:
  node_templates:
    ticker:
      type: Ticker
      capabilities:
        feed:
          properties:
            buffered: false
  outputs:
    is_buffered:
      type: boolean
      value: { get_property: [ ticker, feed, buffered ] }
