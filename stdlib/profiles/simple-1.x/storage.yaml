# Normative storage node types. They were renamed in 1.1, which is read with both names. In each version the foreign
# name derives from the native one, so either can be attached to a Compute node.
node_types:
  tosca.nodes.Abstract.Storage:  # since 1.2, short AbstractStorage
    derived_from: tosca.nodes.Root
    description: Storage, with nothing said of how it is reached.
    properties:
      name: { type: string, required: false, description: Its name at the provider. }
      size:
        type: scalar-unit.size
        description: The capacity to start with.
        required: false
        constraints:
          - greater_or_equal: 0 MB

  tosca.nodes.ObjectStorage:  # until 1.1
    derived_from: tosca.nodes.Root  # until 1.1
    derived_from: tosca.nodes.Storage.ObjectStorage  # since 1.2
    description: A bucket of objects.
    properties:  # until 1.1
      name: { type: string, description: The name of the bucket. }
      size: { type: scalar-unit.size, required: false, constraints: [ greater_or_equal: 0 GB ] }
      maxsize: { type: scalar-unit.size, required: false, constraints: [ greater_or_equal: 0 GB ] }
    capabilities:  # until 1.1
      storage_endpoint: { type: tosca.capabilities.Endpoint }

  tosca.nodes.Storage.ObjectStorage:  # since 1.1, short ObjectStorage
    derived_from: tosca.nodes.ObjectStorage  # until 1.1
    derived_from: tosca.nodes.Abstract.Storage  # since 1.2
    description: A bucket of objects.
    properties:  # since 1.2
      name: { type: string, required: true, description: The name of the bucket. }
      maxsize:
        type: scalar-unit.size
        description: The capacity that it may grow to.
        required: false
        constraints:
          - greater_or_equal: 0 GB
    capabilities:  # since 1.2
      storage_endpoint: { type: tosca.capabilities.Endpoint }

  tosca.nodes.BlockStorage:  # until 1.1
    derived_from: tosca.nodes.Root  # until 1.1
    derived_from: tosca.nodes.Storage.BlockStorage  # since 1.2
    description: A volume that one machine can mount.
    properties:  # until 1.1
      size: { type: scalar-unit.size, required: false, constraints: [ greater_or_equal: 1 MB ] }
      volume_id: { type: string, required: false, description: An existing volume to use. }
      snapshot_id: { type: string, required: false, description: A snapshot to fill a new volume from. }
    capabilities:  # until 1.1
      attachment: { type: tosca.capabilities.Attachment }

  tosca.nodes.Storage.BlockStorage:  # since 1.1, short BlockStorage
    derived_from: tosca.nodes.BlockStorage  # until 1.1
    derived_from: tosca.nodes.Abstract.Storage  # since 1.2
    description: A volume that one machine can mount.
    properties:  # since 1.2
      size:
        type: scalar-unit.size
        description: The capacity of a new volume.
        required: false
        constraints:
          - greater_or_equal: 1 MB
      volume_id: { type: string, required: false, description: An existing volume to use. }
      snapshot_id: { type: string, required: false, description: A snapshot to fill a new volume from. }
    capabilities:  # since 1.2
      attachment: { type: tosca.capabilities.Attachment }
