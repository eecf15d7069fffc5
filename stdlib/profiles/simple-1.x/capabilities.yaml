# Normative capability types.
capability_types:
  tosca.capabilities.Root:
    description: Base of the capability types.

  tosca.capabilities.Node:
    derived_from: tosca.capabilities.Root
    description: Lets other nodes depend on this one.

  # 1.0 keeps a host's resources in Container. 1.1 moves them to a new parent, Compute, and 1.2 makes that the child.
  tosca.capabilities.Container:
    derived_from: tosca.capabilities.Root  # except 1.1
    derived_from: tosca.capabilities.Compute  # only 1.1
    description: Lets this node host others.
    properties:  # only 1.0
      num_cpus: { type: integer, required: false, constraints: [ greater_or_equal: 1 ] }
      cpu_frequency: { type: scalar-unit.frequency, required: false, constraints: [ greater_or_equal: 0.1 GHz ] }
      disk_size: { type: scalar-unit.size, required: false, constraints: [ greater_or_equal: 0 MB ] }
      mem_size: { type: scalar-unit.size, required: false, constraints: [ greater_or_equal: 0 MB ] }

  tosca.capabilities.Compute:  # since 1.1
    derived_from: tosca.capabilities.Container  # except 1.1
    derived_from: tosca.capabilities.Root  # only 1.1
    description: Offers processors, memory and disk to hosted nodes.
    properties:
      name: { type: string, required: false, description: Picks one compute resource by name. }
      num_cpus:  # since 1.1
        type: integer
        description: How many processors there are.
        required: false
        constraints:
          - greater_or_equal: 1
      cpu_frequency:  # since 1.1
        type: scalar-unit.frequency
        description: The clock rate of each processor.
        required: false
        constraints:
          - greater_or_equal: 0.1 GHz
      disk_size:  # since 1.1
        type: scalar-unit.size
        description: How much local disk there is.
        required: false
        constraints:
          - greater_or_equal: 0 MB
      mem_size:  # since 1.1
        type: scalar-unit.size
        description: How much memory there is.
        required: false
        constraints:
          - greater_or_equal: 0 MB

  tosca.capabilities.Network:  # since 1.1
    derived_from: tosca.capabilities.Root
    description: Offers addresses on a network.
    properties:
      name: { type: string, required: false, description: Picks one network by name. }

  tosca.capabilities.Storage:  # since 1.1
    derived_from: tosca.capabilities.Root
    description: Offers a place to keep data.
    properties:
      name: { type: string, required: false, description: Picks one store by name. }

  tosca.capabilities.Endpoint:
    derived_from: tosca.capabilities.Root
    description: Accepts network connections.
    properties:
      protocol: { type: string, default: tcp, description: What is spoken here (such as tcp or https). }
      port: { type: tosca.datatypes.network.PortDef, required: false, description: The port to connect to. }
      secure: { type: boolean, required: false, default: false, description: Whether connections must be protected. }
      url_path: { type: string, required: false, description: The path part of the URL. }
      port_name: { type: string, required: false, description: The network interface to listen on. }
      network_name: { type: string, required: false, default: PRIVATE, description: The network to listen on. }
      initiator:
        type: string
        description: Which side opens the connection.
        required: false
        default: source
        constraints:
          - valid_values: [ source, target, peer ]
      ports:
        type: map
        description: The ports by name, where there are several.
        entry_schema: { type: tosca.datatypes.network.PortSpec }
        required: false
        constraints:
          - min_length: 1
    attributes:
      ip_address: { type: string, description: The address to connect to. }

  tosca.capabilities.Endpoint.Public:
    derived_from: tosca.capabilities.Endpoint
    description: An endpoint that the internet can reach.
    properties:
      network_name: { type: string, default: PUBLIC, constraints: [ equal: PUBLIC ] }
      floating: { type: boolean, default: false, status: experimental, description: Whether to use a floating address. }
      dns_name: { type: string, required: false, status: experimental, description: A name to publish in DNS. }

  tosca.capabilities.Endpoint.Admin:
    derived_from: tosca.capabilities.Endpoint
    description: An endpoint for administrators, which is always protected.
    properties:
      secure: { type: boolean, default: true, constraints: [ equal: true ] }

  tosca.capabilities.Endpoint.Database:
    derived_from: tosca.capabilities.Endpoint
    description: An endpoint for the clients of a database.

  tosca.capabilities.Attachment:
    derived_from: tosca.capabilities.Root
    description: Lets this device be attached to a machine.

  tosca.capabilities.OperatingSystem:
    derived_from: tosca.capabilities.Root
    description: The operating system that a node runs.
    properties:
      architecture: { type: string, required: false, description: The processor family (such as x86_64). }
      type: { type: string, required: false, description: The kind of system (such as linux). }
      distribution: { type: string, required: false, description: The distribution (such as debian). }
      version: { type: version, required: false, description: The release. }

  tosca.capabilities.Scalable:
    derived_from: tosca.capabilities.Root
    description: Lets a node run as several instances.
    properties:
      min_instances: { type: integer, default: 1, description: The fewest to run. }
      max_instances: { type: integer, default: 1, description: The most to run. }
      default_instances: { type: integer, required: false, description: How many to start with. }

  tosca.capabilities.network.Bindable:
    derived_from: tosca.capabilities.Node
    description: Lets a port be bound to this node.

  tosca.capabilities.network.Linkable:
    derived_from: tosca.capabilities.Node
    description: Lets a port join this network.
