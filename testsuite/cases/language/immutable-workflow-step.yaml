# A workflow step that sets an immutable attribute is a source.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
node_types:
  Disk:
    attributes:
      serial: { type: string, mutability: immutable, default: a }
      label: { type: string, mutability: immutable }
service_template:
  node_templates:
    disk: { type: Disk }
  workflows:
    name:
      steps:
        write:
          target: disk
          activities:
          - set: { serial: b, label: c }
          #        ^^^^^^ error: write-to-immutable
