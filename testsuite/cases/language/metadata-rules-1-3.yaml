# The rules hold for the metadata spelling in Simple Profile files too.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Disk:
    derived_from: tosca.nodes.Root
    properties:
      host: { type: string, metadata: { scarpia.mutability: immutable } }
    attributes:
      serial: { type: string, default: a, metadata: { scarpia.mutability: immutable } }
    interfaces:
      Standard:
        operations:
          create:
            outputs:
              serial: [ SELF, serial ]
              #       ^^^^^^^^^^^^^^^^ error: write-to-immutable
topology_template:
  node_templates:
    server: { type: tosca.nodes.Compute }
    disk:
      type: Disk
      properties:
        host: { get_attribute: [ server, private_address ] }
        #     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: depends-on-mutable
