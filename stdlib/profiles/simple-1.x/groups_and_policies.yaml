# Normative group and policy types.
group_types:
  tosca.groups.Root:
    description: Base of the group types.
    interfaces:  # until 1.2
      Standard: { type: tosca.interfaces.node.lifecycle.Standard }

policy_types:
  tosca.policies.Root:
    description: Base of the policy types.

  tosca.policies.Placement:
    derived_from: tosca.policies.Root
    description: Says where nodes may run.

  tosca.policies.Scaling:
    derived_from: tosca.policies.Root
    description: Says when nodes gain or lose instances.

  tosca.policies.Update:
    derived_from: tosca.policies.Root
    description: Says how nodes are updated.

  tosca.policies.Performance:
    derived_from: tosca.policies.Root
    description: Says how well nodes must perform.
