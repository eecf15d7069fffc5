tosca_definitions_version: scarpia_1_0
capability_types:
  Api: {}
relationship_types:
  Uses: {}
node_types:
  Server:
    attributes:
      ready: { type: boolean, default: true }
    capabilities:
      api: Api
  Client:
    attributes:
      left: { type: string }
    requirements:
    - server: { capability: Api, node: Server, relationship: Uses }
    handlers:
      leave:
        event: { unlinked: server }
        action:
        - set:
            left: $(event.target)
service_template:
  node_templates:
    fixed: { type: Client }
    open: { type: Client }
