# TOSCA 2.0, 10.3: a path in a type is checked though no template has the type.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Site:
    properties:
      port: { type: integer }
      url: { type: string, default: { $get_property: [ SELF, host ] } }
      #                                                      ^^^^ error: unknown-property
      name: { type: string, default: { $get_property: [ SELF, port ] } }
      #                              ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: type-mismatch
