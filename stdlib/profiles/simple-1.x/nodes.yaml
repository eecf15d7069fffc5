# Normative node types. `host` requirements ask for Container in every version, so that a derived type may name either
# it or Compute.
node_types:
  tosca.nodes.Root:
    description: Base of the node types.
    attributes:
      tosca_id: { type: string, description: The id of this instance. }
      tosca_name: { type: string, description: The name of its template. }
      state: { type: string, description: Where it is in its life cycle. }
    capabilities:
      feature: { type: tosca.capabilities.Node }
    requirements:
      - dependency:
          capability: tosca.capabilities.Node
          node: tosca.nodes.Root
          relationship: tosca.relationships.DependsOn
          occurrences: [ 0, UNBOUNDED ]
    interfaces:
      Standard: { type: tosca.interfaces.node.lifecycle.Standard }

  tosca.nodes.Abstract.Compute:  # since 1.2
    derived_from: tosca.nodes.Root
    description: Computing power, with nothing said of storage or networks.
    capabilities:
      host: { type: tosca.capabilities.Compute }

  tosca.nodes.Compute:
    derived_from: tosca.nodes.Root  # until 1.1
    derived_from: tosca.nodes.Abstract.Compute  # since 1.2
    description: A physical or virtual machine.
    attributes:
      private_address: { type: string, description: Its main address inside the cloud. }
      public_address: { type: string, description: Its main address from outside. }
      networks:
        type: map
        description: The networks that it has joined, by name.
        entry_schema: { type: tosca.datatypes.network.NetworkInfo }
      ports:
        type: map
        description: Its network interfaces, by name.
        entry_schema: { type: tosca.datatypes.network.PortInfo }
    capabilities:
      host: { type: tosca.capabilities.Container }  # until 1.1
      host: { type: tosca.capabilities.Compute }  # since 1.2
      endpoint: { type: tosca.capabilities.Endpoint.Admin }
      os: { type: tosca.capabilities.OperatingSystem }
      scalable: { type: tosca.capabilities.Scalable }
      binding: { type: tosca.capabilities.network.Bindable }
    requirements:
      - local_storage:
          capability: tosca.capabilities.Attachment
          node: tosca.nodes.BlockStorage  # until 1.1
          node: tosca.nodes.Storage.BlockStorage  # since 1.2
          relationship: tosca.relationships.AttachesTo
          occurrences: [ 0, UNBOUNDED ]

  tosca.nodes.SoftwareComponent:
    derived_from: tosca.nodes.Root
    description: Software that is installed on a machine.
    properties:
      component_version: { type: version, required: false, description: The release to install. }
      admin_credential: { type: tosca.datatypes.Credential, required: false, description: The administrator's login. }
    requirements:
      - host:
          capability: tosca.capabilities.Container
          node: tosca.nodes.Compute
          relationship: tosca.relationships.HostedOn

  tosca.nodes.WebServer:
    derived_from: tosca.nodes.SoftwareComponent
    description: Software that serves web applications.
    capabilities:
      data_endpoint: { type: tosca.capabilities.Endpoint }
      admin_endpoint: { type: tosca.capabilities.Endpoint.Admin }
      host:
        type: tosca.capabilities.Container  # until 1.1
        type: tosca.capabilities.Compute  # since 1.2
        valid_source_types: [ tosca.nodes.WebApplication ]

  tosca.nodes.WebApplication:
    derived_from: tosca.nodes.Root
    description: An application that runs in a web server.
    properties:
      context_root: { type: string, required: false, description: The URL path that it is served under. }
    capabilities:
      app_endpoint: { type: tosca.capabilities.Endpoint }
    requirements:
      - host:
          capability: tosca.capabilities.Container
          node: tosca.nodes.WebServer
          relationship: tosca.relationships.HostedOn

  tosca.nodes.DBMS:
    derived_from: tosca.nodes.SoftwareComponent
    description: A database server.
    properties:
      root_password: { type: string, required: false, description: The superuser's password. }
      port: { type: integer, required: false, description: The port to listen on. }
    capabilities:
      host:
        type: tosca.capabilities.Container  # until 1.1
        type: tosca.capabilities.Compute  # since 1.2
        valid_source_types: [ tosca.nodes.Database ]

  tosca.nodes.Database:
    derived_from: tosca.nodes.Root
    description: One database in a database server.
    properties:
      name:
        type: string
        description: What the server calls it.
        required: false  # until 1.2
      port: { type: integer, required: false, description: The port that clients connect to. }
      user: { type: string, required: false, description: The account that administers it. }
      password: { type: string, required: false, description: That account's password. }
    capabilities:
      database_endpoint: { type: tosca.capabilities.Endpoint.Database }
    requirements:
      - host:
          capability: tosca.capabilities.Container
          node: tosca.nodes.DBMS
          relationship: tosca.relationships.HostedOn

  tosca.nodes.Container.Runtime:
    derived_from: tosca.nodes.SoftwareComponent
    description: Software that runs containers.
    capabilities:
      host:
        type: tosca.capabilities.Container  # until 1.1
        type: tosca.capabilities.Compute  # since 1.2
        valid_source_types: [ tosca.nodes.Container.Application ]  # since 1.2
      scalable: { type: tosca.capabilities.Scalable }

  tosca.nodes.Container.Application:
    derived_from: tosca.nodes.Root
    description: An application that runs as a container.
    requirements:
      - host:
          capability: tosca.capabilities.Container
          node: tosca.nodes.Container.Runtime
          relationship: tosca.relationships.HostedOn
      - storage: { capability: tosca.capabilities.Storage, occurrences: [ 0, UNBOUNDED ] }  # since 1.1
      - network: { capability: tosca.capabilities.Endpoint, occurrences: [ 0, UNBOUNDED ] }  # since 1.1

  tosca.nodes.LoadBalancer:
    derived_from: tosca.nodes.Root
    description: Spreads the traffic of one public address over several applications.
    properties:
      algorithm: { type: string, required: false, status: experimental, description: How to pick an application. }
    capabilities:
      client: { type: tosca.capabilities.Endpoint.Public, occurrences: [ 0, UNBOUNDED ] }
    requirements:
      - application:
          capability: tosca.capabilities.Endpoint
          relationship: tosca.relationships.RoutesTo
          occurrences: [ 0, UNBOUNDED ]

  tosca.nodes.network.Network:
    derived_from: tosca.nodes.Root
    description: A network, either new or already there.
    properties:
      ip_version:
        type: integer
        description: Whether it uses IPv4 or IPv6.
        required: false
        default: 4
        constraints:
          - valid_values: [ 4, 6 ]
      cidr: { type: string, required: false, description: Its address block. }
      start_ip: { type: string, required: false, description: The first address to hand out. }
      end_ip: { type: string, required: false, description: The last address to hand out. }
      gateway_ip: { type: string, required: false, description: The address of its router. }
      network_name: { type: string, required: false, description: Its name at the provider. }
      network_id: { type: string, required: false, description: The id of an existing network to use. }
      segmentation_id: { type: string, required: false, description: The VLAN or tunnel id to ask for. }
      network_type: { type: string, required: false, description: How it is built (such as flat or vxlan). }
      physical_network: { type: string, required: false, description: The physical network that carries it. }
      dhcp_enabled: { type: boolean, required: false, default: true, description: Whether it runs DHCP. }
    attributes:
      segmentation_id: { type: string, description: The VLAN or tunnel id in use. }
    capabilities:
      link: { type: tosca.capabilities.network.Linkable }

  tosca.nodes.network.Port:
    derived_from: tosca.nodes.Root
    description: A network interface, which puts a machine on a network.
    properties:
      ip_address: { type: string, required: false, description: A fixed address to ask for. }
      order:
        type: integer
        description: Its position among the machine's interfaces.
        default: 0
        constraints:
          - greater_or_equal: 0
      is_default: { type: boolean, required: false, default: false, description: Whether the default route uses it. }
      ip_range_start: { type: string, required: false, description: The lowest address that it may get. }
      ip_range_end: { type: string, required: false, description: The highest address that it may get. }
    attributes:
      ip_address: { type: string, description: The address in use. }
    requirements:
      - link:
          capability: tosca.capabilities.network.Linkable
          relationship: tosca.relationships.network.LinksTo
      - binding:
          capability: tosca.capabilities.network.Bindable
          relationship: tosca.relationships.network.BindsTo
