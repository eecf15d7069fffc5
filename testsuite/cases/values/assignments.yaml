# TOSCA 2.0, 9.5 and 9.7: a template assigns what its type defines, all that is required, and nothing that is fixed.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Disk:
    properties:
      size: { type: integer }
      kind: { type: string, value: ssd }
    attributes:
      used: { type: integer }
service_template:
  node_templates:
    lacking: { type: Disk }
   #^^^^^^^ error: missing-property
    extra: { type: Disk, properties: { size: 1, colour: red } }
    #                                           ^^^^^^ error: unknown-property
    fixed: { type: Disk, properties: { size: 1, kind: tape } }
    #                                           ^^^^ error: fixed-value
    nothing: { type: Disk, properties: { size: null } }
    #                                          ^^^^ error: type-mismatch
    odd: { type: Disk, properties: { size: 1 }, attributes: { free: 1 } }
    #                                                         ^^^^ error: unknown-attribute
    unfit: { type: Disk, properties: { size: 1 }, attributes: { used: half } }
    #                                                                 ^^^^ error: type-mismatch
