# TOSCA 2.0, 8.2: a capability definition refines its type, and adds nothing.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Door:
    properties: { width: { type: integer, default: 80 } }
    valid_source_node_types: [ Guest ]
  Gate: { derived_from: Door }
  Window: {}
node_types:
  Guest: {}
  House:
    capabilities:
      front: Door
      back: Door
      side:
        type: Door
        properties:
          colour: { type: string }
         #^^^^^^ error: unknown-property
        attributes:
          ajar: { type: boolean }
         #^^^^ error: unknown-attribute
        valid_source_node_types: [ House ]
        #                          ^^^^^ error: invalid-refinement
  Manor:
    derived_from: House
    capabilities:
      front: Gate
      back: Window
      #     ^^^^^^ error: invalid-refinement
