# Normative artifact types.
artifact_types:
  tosca.artifacts.Root:
    description: Base of the artifact types.

  tosca.artifacts.File:
    derived_from: tosca.artifacts.Root
    description: A plain file that needs no processing.

  tosca.artifacts.Deployment:
    derived_from: tosca.artifacts.Root
    description: Something that is installed to create a node.

  tosca.artifacts.Deployment.Image:
    derived_from: tosca.artifacts.Deployment
    description: A ready-made image to start a node from.

  tosca.artifacts.Deployment.Image.VM:
    derived_from: tosca.artifacts.Deployment.Image
    description: The disk image of a virtual machine.

  tosca.artifacts.Implementation:
    derived_from: tosca.artifacts.Root
    description: Code that carries out an operation.

  tosca.artifacts.Implementation.Bash:  # short Bash
    derived_from: tosca.artifacts.Implementation
    description: A Bash script.
    mime_type: application/x-sh
    file_ext: [ sh ]

  tosca.artifacts.Implementation.Python:  # short Python
    derived_from: tosca.artifacts.Implementation
    description: A Python script.
    mime_type: application/x-python
    file_ext: [ py ]

  tosca.artifacts.template:  # since 1.3
    derived_from: tosca.artifacts.Root
    description: Text that a template engine fills in.
