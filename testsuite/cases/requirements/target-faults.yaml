# TOSCA 2.0, 7.3, 8.1 and 8.5.2: a named target must meet all that the types and the definition ask.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Socket: {}
  Private: { derived_from: Socket, valid_source_node_types: [ Wall ] }
relationship_types:
  Plugs: {}
  Screws: { derived_from: Plugs, valid_target_node_types: [ Floor ] }
  Drinks: {}
node_types:
  Rug: {}
  Wall:
    properties: { volts: { type: integer, default: 110 } }
    capabilities: { socket: Socket }
  Floor:
    capabilities: { socket: Socket }
  Vault:
    capabilities: { socket: Private }
  Lamp:
    requirements:
    - power: { capability: Socket, relationship: Plugs }
    - mount: { capability: Socket, relationship: Plugs, node: Wall }
service_template:
  node_templates:
    rug: { type: Rug }
    wall: { type: Wall }
    floor: { type: Floor }
    vault: { type: Vault }
    lamp:
      type: Lamp
      requirements:
      - power: wal
      #        ^^^ error: unknown-template
      - power: rug
      #        ^^^ error: unfit-target
      - power: vault
      #        ^^^^^ error: unfit-target
      - mount: floor
      #        ^^^^^ error: unfit-target
      - power: { node: wall, relationship: Screws }
      #                ^^^^ error: unfit-target
      - power: { node: wall, relationship: Drinks }
      #                                    ^^^^^^ error: unfit-target
      - power: { node: wall, relationship: Glues }
      #                                    ^^^^^ error: unknown-type
      - power: { node: wall, capability: tap }
      #                ^^^^ error: unfit-target "no capability `tap`"
      - mount:
          node: wall
          #     ^^^^ error: unfit-target
          node_filter: { $equal: [ { $get_property: [ SELF, TARGET, volts ] }, 230 ] }
