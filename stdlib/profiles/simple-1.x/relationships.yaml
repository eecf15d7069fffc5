# Normative relationship types.
relationship_types:
  tosca.relationships.Root:
    description: Base of the relationship types.
    attributes:
      tosca_id: { type: string, description: The id of this instance. }
      tosca_name: { type: string, description: The name of its template. }
      state: { type: string, description: Where it is in its life cycle. }
    interfaces:
      Configure: { type: tosca.interfaces.relationship.Configure }

  tosca.relationships.DependsOn:
    derived_from: tosca.relationships.Root
    description: The source needs the target to be there first.
    valid_target_types: [ tosca.capabilities.Node ]

  tosca.relationships.HostedOn:
    derived_from: tosca.relationships.Root
    description: The source runs on the target.
    valid_target_types: [ tosca.capabilities.Container ]

  tosca.relationships.ConnectsTo:
    derived_from: tosca.relationships.Root
    description: The source talks to the target over a network.
    valid_target_types: [ tosca.capabilities.Endpoint ]
    properties:
      credential: { type: tosca.datatypes.Credential, required: false, description: How the source logs in. }

  tosca.relationships.AttachesTo:
    derived_from: tosca.relationships.Root
    description: The source mounts the target.
    valid_target_types: [ tosca.capabilities.Attachment ]
    properties:
      location: { type: string, constraints: [ min_length: 1 ], description: The mount point. }
      device: { type: string, required: false, description: The device name to ask for. }
    attributes:
      device: { type: string, description: The device name in use. }

  tosca.relationships.RoutesTo:
    derived_from: tosca.relationships.ConnectsTo
    description: The source forwards traffic to an endpoint on another network.
    valid_target_types: [ tosca.capabilities.Endpoint ]

  tosca.relationships.network.LinksTo:
    derived_from: tosca.relationships.DependsOn
    description: A port joins a network.
    valid_target_types: [ tosca.capabilities.network.Linkable ]

  tosca.relationships.network.BindsTo:
    derived_from: tosca.relationships.DependsOn
    description: A port belongs to a machine.
    valid_target_types: [ tosca.capabilities.network.Bindable ]
