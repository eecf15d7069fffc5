# The Simple Profile for NFV up to its third draft, which OpenStack's templates follow.
capability_types:  # nfv
  tosca.capabilities.nfv.VirtualLinkable:
    derived_from: tosca.capabilities.network.Linkable
    description: Lets a connection point join this virtual link.

  tosca.capabilities.nfv.VirtualBindable:
    derived_from: tosca.capabilities.network.Bindable
    description: Lets a connection point be bound to this unit.

  tosca.capabilities.nfv.HA:
    derived_from: tosca.capabilities.Root
    description: Lets this unit back up another.
    valid_source_types: [ tosca.nodes.nfv.VDU ]

  tosca.capabilities.nfv.HA.ActiveActive:
    derived_from: tosca.capabilities.nfv.HA
    description: Both units serve at once.

  tosca.capabilities.nfv.HA.ActivePassive:
    derived_from: tosca.capabilities.nfv.HA
    description: One unit serves while the other waits.

  tosca.capabilities.nfv.Metric:
    derived_from: tosca.capabilities.Endpoint
    description: Offers measurements to a monitor.

  tosca.capabilities.nfv.Forwarder:
    derived_from: tosca.capabilities.Root
    description: Lets this node be a hop on a forwarding path.

relationship_types:  # nfv
  tosca.relationships.nfv.VirtualLinksTo:
    derived_from: tosca.relationships.network.LinksTo
    description: A connection point joins a virtual link.
    valid_target_types: [ tosca.capabilities.nfv.VirtualLinkable ]

  tosca.relationships.nfv.VirtualBindsTo:
    derived_from: tosca.relationships.network.BindsTo
    description: A connection point belongs to a unit.
    valid_target_types: [ tosca.capabilities.nfv.VirtualBindable ]

  tosca.relationships.nfv.HA:
    derived_from: tosca.relationships.Root
    description: The target backs up the source.
    valid_target_types: [ tosca.capabilities.nfv.HA ]

  tosca.relationships.nfv.Monitor:
    derived_from: tosca.relationships.ConnectsTo
    description: The source reads the target's measurements.
    valid_target_types: [ tosca.capabilities.nfv.Metric ]

  tosca.relationships.nfv.ForwardsTo:
    derived_from: tosca.relationships.Root
    description: A forwarding path passes through the target.
    valid_target_types: [ tosca.capabilities.nfv.Forwarder ]

node_types:  # nfv
  tosca.nodes.nfv.VNF:
    derived_from: tosca.nodes.Root
    description: A virtual network function.
    properties:
      id: { type: string, description: What identifies it. }
      vendor: { type: string, description: Who makes it. }
      version: { type: version, description: The release of its software. }
    requirements:
      - virtualLink:
          capability: tosca.capabilities.nfv.VirtualLinkable
          node: tosca.nodes.nfv.VL
          relationship: tosca.relationships.nfv.VirtualLinksTo
          occurrences: [ 0, UNBOUNDED ]

  tosca.nodes.nfv.VDU:
    derived_from: tosca.nodes.Compute
    description: A virtual deployment unit, the machine that runs part of a network function.
    capabilities:
      high_availability: { type: tosca.capabilities.nfv.HA }
      virtualbinding: { type: tosca.capabilities.nfv.VirtualBindable }
      monitoring_parameter: { type: tosca.capabilities.nfv.Metric }
    requirements:
      - high_availability:
          capability: tosca.capabilities.nfv.HA
          node: tosca.nodes.nfv.VDU
          relationship: tosca.relationships.nfv.HA
          occurrences: [ 0, 1 ]

  tosca.nodes.nfv.CP:
    derived_from: tosca.nodes.network.Port
    description: A connection point, which puts a unit on a virtual link.
    properties:
      type: { type: string, required: false, description: The kind of interface. }
    attributes:
      address: { type: string, description: The address in use. }
    capabilities:
      forwarder: { type: tosca.capabilities.nfv.Forwarder }
    requirements:
      - virtualLink:
          capability: tosca.capabilities.nfv.VirtualLinkable
          node: tosca.nodes.nfv.VL
          relationship: tosca.relationships.nfv.VirtualLinksTo
      - virtualBinding:
          capability: tosca.capabilities.nfv.VirtualBindable
          node: tosca.nodes.nfv.VDU
          relationship: tosca.relationships.nfv.VirtualBindsTo

  tosca.nodes.nfv.VL:
    derived_from: tosca.nodes.network.Network
    description: A virtual link between connection points.
    properties:
      vendor: { type: string, description: Who provides it. }
    capabilities:
      virtual_linkable: { type: tosca.capabilities.nfv.VirtualLinkable }

  tosca.nodes.nfv.VL.ELine:
    derived_from: tosca.nodes.nfv.VL
    description: A link between two points.
    capabilities:
      virtual_linkable: { type: tosca.capabilities.nfv.VirtualLinkable, occurrences: [ 2, 2 ] }

  tosca.nodes.nfv.VL.ELAN:
    derived_from: tosca.nodes.nfv.VL
    description: A link on which each point reaches all others.

  tosca.nodes.nfv.VL.ETree:
    derived_from: tosca.nodes.nfv.VL
    description: A link from one root to several leaves.

  tosca.nodes.nfv.FP:
    derived_from: tosca.nodes.Root
    description: A forwarding path, the hops that some traffic takes in order.
    properties:
      policy: { type: string, required: false, description: Which traffic takes it. }
    requirements:
      - forwarder:
          capability: tosca.capabilities.nfv.Forwarder
          relationship: tosca.relationships.nfv.ForwardsTo
          occurrences: [ 1, UNBOUNDED ]

group_types:  # nfv
  tosca.groups.nfv.VNFFG:
    derived_from: tosca.groups.Root
    description: A forwarding graph, made of forwarding paths.
    properties:
      vendor: { type: string, description: Who provides it. }
      version: { type: string, description: Its release. }
      number_of_endpoints: { type: integer, description: How many outside endpoints it has. }
      dependent_virtual_link: { type: list, entry_schema: { type: string }, description: The links that it uses. }
      connection_point: { type: list, entry_schema: { type: string }, description: The points that it passes. }
      constituent_vnfs: { type: list, entry_schema: { type: string }, description: The functions that it joins. }
