# TOSCA 2.0, 15: a mapping ties what the node type has to what the service has.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Api: {}
  Disk: {}
node_types:
  Shop:
    properties: { name: { type: string } }
    attributes: { url: { type: string } }
    capabilities: { api: Api }
  Store:
    capabilities: { disk: Disk }
service_template:
  inputs:
    name: { type: string }
  substitution_mappings:
    node_type: Shop
    properties: { name: name }
    attributes: { url: address }
    #                  ^^^^^^^ error: unknown-output
    capabilities: { api: [ store, disk ] }
    #                             ^^^^ error: invalid-mapping
  node_templates:
    store: { type: Store }
