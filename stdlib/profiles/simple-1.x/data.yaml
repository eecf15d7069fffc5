# Normative data types. The build script (source.rs) explains the markers in the trailing comments.
data_types:
  tosca.datatypes.Root:
    description: Base of the complex data types.

  tosca.datatypes.json:  # since 1.2
    derived_from: string
    description: Text that holds a JSON document.

  tosca.datatypes.xml:  # since 1.2
    derived_from: string
    description: Text that holds an XML document.

  tosca.datatypes.Credential:
    derived_from: tosca.datatypes.Root
    description: What it takes to log in to a service.
    properties:
      protocol: { type: string, required: false, description: Where it applies (such as ssh or oauth2). }
      token_type: { type: string, default: password, description: How to read the token. }
      token: { type: string, description: The secret itself or a reference to it. }
      keys: { type: map, entry_schema: { type: string }, required: false, description: Extra keys of the protocol. }
      user: { type: string, required: false, description: The account to log in as. }

  tosca.datatypes.TimeInterval:  # since 1.1
    derived_from: tosca.datatypes.Root
    description: The time between two instants.
    properties:
      start_time: { type: timestamp, description: The first instant. }
      end_time: { type: timestamp, description: The last instant. }

  tosca.datatypes.network.NetworkInfo:
    derived_from: tosca.datatypes.Root
    description: A network that a node has joined.
    properties:
      network_name: { type: string, required: false, description: Its name in the template. }
      network_id: { type: string, required: false, description: Its id at the provider. }
      addresses: { type: list, entry_schema: { type: string }, required: false, description: IP addresses held on it. }

  tosca.datatypes.network.PortInfo:
    derived_from: tosca.datatypes.Root
    description: A network interface of a node.
    properties:
      port_name: { type: string, required: false, description: Its name in the template. }
      port_id: { type: string, required: false, description: Its id at the provider. }
      network_id: { type: string, required: false, description: The network that it is on. }
      mac_address: { type: string, required: false, description: Its hardware address. }
      addresses: { type: list, entry_schema: { type: string }, required: false, description: Its IP addresses. }

  tosca.datatypes.network.PortDef:
    derived_from: integer
    description: A port number.
    constraints:
      - in_range: [ 1, 65535 ]

  tosca.datatypes.network.PortSpec:
    derived_from: tosca.datatypes.Root
    description: The protocol and ports at both ends of a connection.
    properties:
      protocol:
        type: string
        description: What is spoken on these ports.
        default: tcp
        constraints:
          - valid_values: [ udp, tcp, igmp ]
      source: { type: tosca.datatypes.network.PortDef, required: false, description: The port at the source. }
      source_range:
        type: range
        description: The ports allowed at the source.
        required: false
        constraints:
          - in_range: [ 1, 65535 ]
      target: { type: tosca.datatypes.network.PortDef, required: false, description: The port at the target. }
      target_range:
        type: range
        description: The ports allowed at the target.
        required: false
        constraints:
          - in_range: [ 1, 65535 ]
