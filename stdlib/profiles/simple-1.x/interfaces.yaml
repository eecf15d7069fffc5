# Normative interface types.
interface_types:
  tosca.interfaces.Root:
    description: Base of the interface types.

  tosca.interfaces.node.lifecycle.Standard:  # short Standard
    derived_from: tosca.interfaces.Root
    description: The life cycle of a node.
    operations:
      create: { description: Brings the node into being. }
      configure: { description: Sets the node up before it starts. }
      start: { description: Puts the node into service. }
      stop: { description: Takes the node out of service. }
      delete: { description: Removes the node. }

  tosca.interfaces.relationship.Configure:  # short Configure
    derived_from: tosca.interfaces.Root
    description: The life cycle of a relationship.
    operations:
      pre_configure_source: { description: Runs before the source is configured. }
      pre_configure_target: { description: Runs before the target is configured. }
      post_configure_source: { description: Runs after the source is configured. }
      post_configure_target: { description: Runs after the target is configured. }
      add_target: { description: Tells the source of a new target. }
      add_source: { description: Tells the target of a new source. }
      target_changed: { description: Tells the source that its target has new values. }
      remove_target: { description: Tells the source that a target is leaving. }
      remove_source: { description: Tells the target that a source is leaving. }  # since 1.3
