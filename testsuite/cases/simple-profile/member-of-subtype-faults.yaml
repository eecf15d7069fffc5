# A subtype's member counts only as what it is. `host` is a capability of one subtype, and a requirement of another.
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
    typo: { value: { get_attribute: [ client, peer, private_adress ] } }
    # error: unknown-attribute
    attribute: { value: { get_property: [ client, peer, private_address ] } }
    # error: unknown-property
    requirement: { value: { get_attribute: [ client, peer, local_storage ] } }
    # error: unknown-attribute
    either: { value: { get_attribute: [ client, peer, host, num_cpus ] } }
    # error: unknown-attribute
