# The types that the fourth draft of the Simple Profile for NFV adds.
data_types:  # nfv
  tosca.datatypes.nfv.L2AddressData:
    derived_from: tosca.datatypes.Root
    description: How a connection point gets its MAC address.
    properties:
      mac_address_assignment: { type: boolean, required: false }

  tosca.datatypes.nfv.L3AddressData:
    derived_from: tosca.datatypes.Root
    description: How a connection point gets its IP addresses.
    properties:
      ip_address_assignment: { type: boolean }
      floating_ip_activated: { type: boolean }
      ip_address_type: { type: string, required: false, constraints: [ valid_values: [ ipv4, ipv6 ] ] }
      number_of_ip_address: { type: integer, required: false }

  tosca.datatypes.nfv.AddressData:
    derived_from: tosca.datatypes.Root
    description: An address of either layer.
    properties:
      address_type: { type: string, constraints: [ valid_values: [ mac_address, ip_address ] ] }
      l2_address_data: { type: tosca.datatypes.nfv.L2AddressData, required: false }
      l3_address_data: { type: tosca.datatypes.nfv.L3AddressData, required: false }

  tosca.datatypes.nfv.VirtualNetworkInterfaceRequirements:
    derived_from: tosca.datatypes.Root
    description: What a network interface must support.
    properties:
      name: { type: string, required: false }
      description: { type: string, required: false }
      support_mandatory: { type: boolean }
      requirement: { type: list, entry_schema: { type: string }, required: false }

  tosca.datatypes.nfv.ConnectivityType:
    derived_from: tosca.datatypes.Root
    description: The protocol and shape of a virtual link.
    properties:
      layer_protocol: { type: string, constraints: [ valid_values: [ ethernet, mpls, odu2, ipv4, ipv6, pseudo_wire ] ] }
      flow_pattern: { type: string, required: false }

  tosca.datatypes.nfv.RequestedAdditionalCapability:
    derived_from: tosca.datatypes.Root
    description: A hardware feature to ask for, such as an accelerator.
    properties:
      support_mandatory: { type: boolean }
      requested_additional_capability_name: { type: string }
      min_requested_additional_capability_version: { type: string, required: false }
      preferred_requested_additional_capability_version: { type: string, required: false }
      target_performance_parameters: { type: map, entry_schema: { type: string } }

  tosca.datatypes.nfv.VirtualMemory:
    derived_from: tosca.datatypes.Root
    description: The memory of a unit.
    properties:
      virtual_mem_size: { type: scalar-unit.size }
      virtual_mem_oversubscription_policy: { type: string, required: false }
      numa_enabled: { type: boolean, required: false }

  tosca.datatypes.nfv.VirtualCpuPinning:
    derived_from: tosca.datatypes.Root
    description: How virtual processors are tied to real ones.
    properties:
      cpu_pinning_policy: { type: string, required: false, constraints: [ valid_values: [ static, dynamic ] ] }
      cpu_pinning_map: { type: map, entry_schema: { type: string }, required: false }

  tosca.datatypes.nfv.VirtualCpu:
    derived_from: tosca.datatypes.Root
    description: The processors of a unit.
    properties:
      cpu_architecture: { type: string, required: false }
      num_virtual_cpu: { type: integer }
      virtual_cpu_clock: { type: scalar-unit.frequency, required: false }
      virtual_cpu_oversubscription_policy: { type: string, required: false }
      virtual_cpu_pinning: { type: tosca.datatypes.nfv.VirtualCpuPinning, required: false }

  tosca.datatypes.nfv.VnfcConfigurableProperties:
    derived_from: tosca.datatypes.Root
    description: Settings of a component that can change while it runs.
    properties:
      additional_vnfc_configurable_properties: { type: map, entry_schema: { type: string }, required: false }

artifact_types:  # nfv
  tosca.artifacts.nfv.SwImage:
    derived_from: tosca.artifacts.Deployment.Image
    description: The software image of a unit or a volume.
    properties:
      name: { type: string }
      version: { type: string }
      checksum: { type: string }
      container_format: { type: string }
      disk_format: { type: string }
      min_disk: { type: scalar-unit.size }
      min_ram: { type: scalar-unit.size, required: false }
      size: { type: scalar-unit.size }
      sw_image: { type: string }
      operating_system: { type: string, required: false }
      supported_virtualisation_environments: { type: list, entry_schema: { type: string }, required: false }

capability_types:  # nfv
  tosca.capabilities.nfv.VirtualCompute:
    derived_from: tosca.capabilities.Root
    description: The processors and memory of a unit.
    properties:
      requested_additional_capabilities:
        type: map
        entry_schema: { type: tosca.datatypes.nfv.RequestedAdditionalCapability }
        required: false
      virtual_memory: { type: tosca.datatypes.nfv.VirtualMemory }
      virtual_cpu: { type: tosca.datatypes.nfv.VirtualCpu }

  tosca.capabilities.nfv.VirtualStorage:
    derived_from: tosca.capabilities.Root
    description: Lets this volume be attached to a unit.

relationship_types:  # nfv
  tosca.relationships.nfv.VDU.AttachedTo:
    derived_from: tosca.relationships.Root
    description: A unit mounts a volume.
    properties:
      location: { type: string, required: false }
    valid_target_types: [ tosca.capabilities.nfv.VirtualStorage ]

node_types:  # nfv
  tosca.nodes.nfv.VDU.Compute:
    derived_from: tosca.nodes.Compute
    description: The machine of a virtual deployment unit.
    properties:
      name: { type: string }
      description: { type: string, required: false }
      boot_order: { type: list, entry_schema: { type: string }, required: false }
      nfvi_constraints: { type: list, entry_schema: { type: string }, required: false }
      configurable_properties:
        type: map
        entry_schema: { type: tosca.datatypes.nfv.VnfcConfigurableProperties }
        required: false
    capabilities:
      virtual_compute: { type: tosca.capabilities.nfv.VirtualCompute }
      virtual_binding: { type: tosca.capabilities.nfv.VirtualBindable }
      monitoring_parameter: { type: tosca.capabilities.nfv.Metric }
    requirements:
      - virtual_storage:
          capability: tosca.capabilities.nfv.VirtualStorage
          relationship: tosca.relationships.nfv.VDU.AttachedTo
          occurrences: [ 0, UNBOUNDED ]

  tosca.nodes.nfv.VDU.VirtualStorage:  # short VirtualStorage
    derived_from: tosca.nodes.Root
    description: A volume of a virtual deployment unit.
    properties:
      type_of_storage: { type: string }
      size_of_storage: { type: scalar-unit.size }
      rdma_enabled: { type: boolean, required: false }
    capabilities:
      virtual_storage: { type: tosca.capabilities.nfv.VirtualStorage }

  tosca.nodes.nfv.Cpd:
    derived_from: tosca.nodes.Root
    description: A connection point.
    properties:
      layer_protocol:
        type: string
        required: false
        constraints: [ valid_values: [ ethernet, mpls, odu2, ipv4, ipv6, pseudo_wire ] ]
      role: { type: string, required: false, constraints: [ valid_values: [ root, leaf ] ] }
      description: { type: string, required: false }
      address_data: { type: list, entry_schema: { type: tosca.datatypes.nfv.AddressData }, required: false }

  tosca.nodes.nfv.VduCpd:
    derived_from: tosca.nodes.nfv.Cpd
    description: A connection point of a virtual deployment unit.
    properties:
      bitrate_requirement: { type: integer, required: false }
      virtual_network_interface_requirements:
        type: list
        entry_schema: { type: tosca.datatypes.nfv.VirtualNetworkInterfaceRequirements }
        required: false
    requirements:
      - virtual_link:
          capability: tosca.capabilities.nfv.VirtualLinkable
          relationship: tosca.relationships.nfv.VirtualLinksTo
          occurrences: [ 0, 1 ]
      - virtual_binding:
          capability: tosca.capabilities.nfv.VirtualBindable
          relationship: tosca.relationships.nfv.VirtualBindsTo

  tosca.nodes.nfv.VnfVirtualLinkDesc:
    derived_from: tosca.nodes.Root
    description: A virtual link inside a network function.
    properties:
      connectivity_type: { type: tosca.datatypes.nfv.ConnectivityType }
      description: { type: string, required: false }
      test_access: { type: list, entry_schema: { type: string }, required: false }
    capabilities:
      virtual_linkable: { type: tosca.capabilities.nfv.VirtualLinkable }
      monitoring_parameter: { type: tosca.capabilities.nfv.Metric }
