tosca_definitions_version: tosca_2_0
profile: org.oasis-open.simple:2.0
description: The types of the Simple Profile, for TOSCA 2.0.

data_types:
  Scalar.Size:
    derived_from: scalar
    description: An amount of data.
    data_type: float
    units:
      B: 1
      kB: 1000
      KiB: 1024
      MB: 1000000
      MiB: 1048576
      GB: 1000000000
      GiB: 1073741824
      TB: 1000000000000
      TiB: 1099511627776
  Scalar.Frequency:
    derived_from: scalar
    description: A number of cycles each second.
    data_type: float
    units: { Hz: 1, kHz: 1000, MHz: 1000000, GHz: 1000000000 }
  json:
    derived_from: string
    description: JSON in a string.
  xml:
    derived_from: string
    description: XML in a string.
  Credential:
    description: A login for a service.
    properties:
      protocol: { type: string, required: false }
      token_type: { type: string, default: password }
      token: { type: string }
      keys: { type: map, entry_schema: string, required: false }
      user: { type: string, required: false }
  TimeInterval:
    description: The time between two instants.
    properties:
      start_time: { type: timestamp }
      end_time: { type: timestamp }
  NetworkInfo:
    description: A network that a node has joined.
    properties:
      network_name: { type: string }
      network_id: { type: string }
      addresses: { type: list, entry_schema: string }
  PortInfo:
    description: A network interface of a node.
    properties:
      port_name: { type: string }
      port_id: { type: string }
      network_id: { type: string }
      mac_address: { type: string }
      addresses: { type: list, entry_schema: string }
  PortDef:
    derived_from: integer
    description: A port number.
    validation:
      $and:
        - $greater_or_equal: [ $value, 1 ]
        - $less_or_equal: [ $value, 65535 ]
  PortSpec:
    description: The protocol and ports at both ends of a connection. A range is its lowest and its highest port.
    properties:
      protocol: { type: string, default: tcp, validation: { $valid_values: [ $value, [ udp, tcp, igmp ] ] } }
      source: { type: PortDef, required: false }
      source_range:
        type: list
        entry_schema: PortDef
        required: false
        validation: { $equal: [ { $length: [ $value ] }, 2 ] }
      target: { type: PortDef, required: false }
      target_range:
        type: list
        entry_schema: PortDef
        required: false
        validation: { $equal: [ { $length: [ $value ] }, 2 ] }

artifact_types:
  Root: { description: Base of the artifact types. }
  File: { derived_from: Root, description: A plain file that needs no processing. }
  Deployment: { derived_from: Root, description: Something that is installed to create a node. }
  Deployment.Image: { derived_from: Deployment, description: A ready-made image to start a node from. }
  Deployment.Image.VM: { derived_from: Deployment.Image, description: The disk image of a virtual machine. }
  Implementation: { derived_from: Root, description: Code that carries out an operation. }
  Implementation.Bash:
    derived_from: Implementation
    description: A Bash script.
    mime_type: application/x-sh
    file_ext: [ sh ]
  Implementation.Python:
    derived_from: Implementation
    description: A Python script.
    mime_type: application/x-python
    file_ext: [ py ]

capability_types:
  Node: { description: Lets other nodes depend on this one. }
  Container: { description: Lets this node host others. }
  Compute:
    derived_from: Container
    description: Offers processors, memory and disk to hosted nodes.
    properties:
      num_cpus: { type: integer, required: false, validation: { $greater_or_equal: [ $value, 1 ] } }
      cpu_frequency: { type: Scalar.Frequency, required: false, validation: { $greater_or_equal: [ $value, 0.1 GHz ] } }
      disk_size: { type: Scalar.Size, required: false, validation: { $greater_or_equal: [ $value, 0 MB ] } }
      mem_size: { type: Scalar.Size, required: false, validation: { $greater_or_equal: [ $value, 0 MB ] } }
  Endpoint:
    description: Accepts network connections.
    properties:
      protocol: { type: string, default: tcp }
      port: { type: PortDef, required: false }
      secure: { type: boolean, default: false }
      url_path: { type: string, required: false }
      port_name: { type: string, required: false }
      network_name: { type: string, default: PRIVATE }
      initiator: { type: string, default: source, validation: { $valid_values: [ $value, [ source, target, peer ] ] } }
      ports:
        type: map
        entry_schema: PortSpec
        required: false
        validation: { $greater_or_equal: [ { $length: [ $value ] }, 1 ] }
    attributes:
      ip_address: { type: string }
  Endpoint.Public:
    derived_from: Endpoint
    description: An endpoint that the internet can reach.
    properties:
      network_name: { type: string, default: PUBLIC, validation: { $equal: [ $value, PUBLIC ] } }
      floating: { type: boolean, default: false }
      dns_name: { type: string, required: false }
  Endpoint.Admin:
    derived_from: Endpoint
    description: An endpoint for administrators, which is always protected.
    properties:
      secure: { type: boolean, default: true, validation: { $equal: [ $value, true ] } }
  Endpoint.Database: { derived_from: Endpoint, description: An endpoint for the clients of a database. }
  Attachment: { description: Lets this device be attached to a machine. }
  OperatingSystem:
    description: The operating system that a node runs.
    properties:
      architecture: { type: string, required: false }
      type: { type: string, required: false }
      distribution: { type: string, required: false }
      version: { type: version, required: false }
  Scalable:
    description: Lets a node run as several instances.
    properties:
      min_instances: { type: integer, default: 1 }
      max_instances: { type: integer, default: 1 }
      default_instances: { type: integer, required: false }
  Network: { description: Offers addresses on a network. }
  Bindable: { derived_from: Node, description: Lets a port be bound to this node. }
  Linkable: { derived_from: Node, description: Lets a port join this network. }

interface_types:
  Lifecycle.Standard:
    description: The life cycle of a node.
    operations:
      create: { description: Brings the node into being. }
      configure: { description: Sets the node up before it starts. }
      start: { description: Puts the node into service. }
      modify: { description: Applies new values to a running node. }
      stop: { description: Takes the node out of service. }
      delete: { description: Removes the node. }
  Relationship.Configure:
    description: The life cycle of a relationship.
    operations:
      pre_configure_source: { description: Prepares the source before its own configure. }
      pre_configure_target: { description: Prepares the target before its own configure. }
      post_configure_source: { description: Follows the source's own configure. }
      post_configure_target: { description: Follows the target's own configure. }
      add_target: { description: Introduces a new target to the source. }
      add_source: { description: Introduces a new source to the target. }
      target_changed: { description: Passes the target's new values to the source. }
      remove_target: { description: Withdraws a target from the source. }

relationship_types:
  Root:
    description: Base of the relationship types.
    interfaces:
      Configure: { type: Relationship.Configure }
  DependsOn:
    derived_from: Root
    description: The source needs the target to be there first.
    valid_capability_types: [ Node ]
  HostedOn:
    derived_from: Root
    description: The source runs on the target.
    valid_capability_types: [ Container ]
  ConnectsTo:
    derived_from: Root
    description: The source talks to the target over a network.
    valid_capability_types: [ Endpoint ]
    properties:
      credential: { type: Credential, required: false }
  AttachesTo:
    derived_from: Root
    description: The source mounts the target.
    valid_capability_types: [ Attachment ]
    properties:
      location: { type: string, validation: { $greater_or_equal: [ { $length: [ $value ] }, 1 ] } }
      device: { type: string, required: false }
  RoutesTo:
    derived_from: ConnectsTo
    description: The source forwards traffic to an endpoint on another network.
    valid_capability_types: [ Endpoint ]
  LinksTo:
    derived_from: DependsOn
    description: A port joins a network.
    valid_capability_types: [ Linkable ]
  BindsTo:
    derived_from: DependsOn
    description: A port belongs to a machine.
    valid_capability_types: [ Bindable ]

node_types:
  Root:
    description: Base of the node types.
    attributes:
      state: { type: string }
    capabilities:
      feature: { type: Node }
    requirements:
      - dependency: { capability: Node, node: Root, relationship: DependsOn, count_range: [ 0, UNBOUNDED ] }
    interfaces:
      Standard: { type: Lifecycle.Standard }
  Abstract.Compute:
    derived_from: Root
    description: Computing power, with nothing said of storage or networks.
    capabilities:
      host: { type: Compute }
  Compute:
    derived_from: Abstract.Compute
    description: A physical or virtual machine.
    attributes:
      private_address: { type: string }
      public_address: { type: string }
      networks: { type: map, entry_schema: NetworkInfo }
      ports: { type: map, entry_schema: PortInfo }
    capabilities:
      host: { type: Compute, valid_source_node_types: [ SoftwareComponent ] }
      endpoint: { type: Endpoint.Admin }
      os: { type: OperatingSystem }
      scalable: { type: Scalable }
      binding: { type: Bindable }
    requirements:
      - local_storage: { capability: Attachment, node: Storage.BlockStorage, relationship: AttachesTo }
  SoftwareComponent:
    derived_from: Root
    description: Software that is installed on a machine.
    properties:
      component_version: { type: version, required: false }
      admin_credential: { type: Credential, required: false }
    requirements:
      - host: { capability: Compute, node: Compute, relationship: HostedOn, count_range: [ 0, 1 ] }
  WebServer:
    derived_from: SoftwareComponent
    description: Software that serves web applications.
    capabilities:
      data_endpoint: { type: Endpoint }
      admin_endpoint: { type: Endpoint.Admin }
      host: { type: Compute, valid_source_node_types: [ WebApplication ] }
  WebApplication:
    derived_from: Root
    description: An application that runs in a web server.
    properties:
      context_root: { type: string, required: false }
    capabilities:
      app_endpoint: { type: Endpoint }
    requirements:
      - host: { capability: Compute, node: WebServer, relationship: HostedOn }
  DBMS:
    derived_from: SoftwareComponent
    description: A database server.
    properties:
      root_password: { type: string, required: false }
      port: { type: integer, required: false }
    capabilities:
      host: { type: Compute, valid_source_node_types: [ Database ] }
  Database:
    derived_from: Root
    description: One database in a database server.
    properties:
      name: { type: string }
      port: { type: integer, required: false }
      user: { type: string, required: false }
      password: { type: string, required: false }
    capabilities:
      database_endpoint: { type: Endpoint.Database }
    requirements:
      - host: { capability: Compute, node: DBMS, relationship: HostedOn }
  Abstract.Storage:
    derived_from: Root
    description: Storage, with nothing said of how it is reached.
    properties:
      size: { type: Scalar.Size, required: false, validation: { $greater_or_equal: [ $value, 0 MB ] } }
  Storage.ObjectStorage:
    derived_from: Abstract.Storage
    description: A bucket of objects.
    properties:
      name: { type: string }
      maxsize: { type: Scalar.Size, required: false, validation: { $greater_or_equal: [ $value, 0 GB ] } }
    capabilities:
      storage_endpoint: { type: Endpoint }
  Storage.BlockStorage:
    derived_from: Abstract.Storage
    description: A volume that one machine can mount.
    properties:
      size: { type: Scalar.Size, required: false, validation: { $greater_or_equal: [ $value, 1 MB ] } }
      volume_id: { type: string, required: false }
      snapshot_id: { type: string, required: false }
    capabilities:
      attachment: { type: Attachment }
  Container.Runtime:
    derived_from: SoftwareComponent
    description: Software that runs containers.
    capabilities:
      host: { type: Compute }
      scalable: { type: Scalable }
  Container.Application:
    derived_from: Root
    description: An application that runs as a container.
    requirements:
      - host: { capability: Compute, node: Container.Runtime, relationship: HostedOn }
  LoadBalancer:
    derived_from: Root
    description: Spreads the traffic of one public address over several applications.
    properties:
      algorithm: { type: string, required: false }
    capabilities:
      client: { type: Endpoint.Public }
    requirements:
      - application: { capability: Endpoint, relationship: RoutesTo }
  Network:
    derived_from: Root
    description: A network, either new or already there.
    properties:
      ip_version: { type: integer, default: 4, validation: { $valid_values: [ $value, [ 4, 6 ] ] } }
      cidr: { type: string, required: false }
      start_ip: { type: string, required: false }
      end_ip: { type: string, required: false }
      gateway_ip: { type: string, required: false }
      network_name: { type: string, required: false }
      network_id: { type: string, required: false }
      segmentation_id: { type: string, required: false }
      network_type: { type: string, required: false }
      physical_network: { type: string, required: false }
      dhcp_enabled: { type: boolean, default: false }
    capabilities:
      link: { type: Linkable }
  Port:
    derived_from: Root
    description: A network interface, which puts a machine on a network.
    properties:
      ip_address: { type: string, required: false }
      order: { type: integer, default: 0, validation: { $greater_or_equal: [ $value, 0 ] } }
      is_default: { type: boolean, default: false }
      ip_range_start: { type: string, required: false }
      ip_range_end: { type: string, required: false }
    requirements:
      - link: { capability: Linkable, relationship: LinksTo }
      - binding: { capability: Bindable, relationship: BindsTo }

group_types:
  Root:
    description: Base of the group types.
    members: [ Root ]

policy_types:
  Placement: { description: Says where nodes may run. }
  Scaling: { description: Says when nodes gain or lose instances. }
  Update: { description: Says how nodes are updated. }
  Performance: { description: Says how well nodes must perform. }
