# An open requirement may get a target of any subtype, so a path may name a subtype's member, as what that member is.
expect: /outputs/address/expr/ref/attribute = "private_address"
expect: /outputs/endpoint/expr/ref/capability = "endpoint"
expect: /outputs/endpoint/expr/ref/attribute = "ip_address"
expect: /outputs/disk/expr/ref/attribute = "tosca_id"
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Client:
    derived_from: tosca.nodes.Root
    requirements:
      - peer: { capability: tosca.capabilities.Node, node: tosca.nodes.Root }
topology_template:
  node_templates:
    client: { type: Client }
  outputs:
    address: { value: { get_attribute: [ client, peer, private_address ] } }
    endpoint: { value: { get_attribute: [ client, peer, endpoint, ip_address ] } }
    disk: { value: { get_attribute: [ client, peer, local_storage, tosca_id ] } }
