# TOSCA 2.0, 8.4 and 8.4.1: requirements have unique names, and a refinement only narrows.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Socket: {}
  Tap: {}
relationship_types:
  Plugs: {}
  Drinks: {}
node_types:
  Wall:
    capabilities: { socket: Socket }
  Floor:
    capabilities: { socket: Socket }
  Lamp:
    requirements:
    - a: { capability: Socket, relationship: Plugs }
    - b: { capability: Socket, relationship: Plugs, node: Wall }
    - c: { capability: Socket, relationship: Plugs }
    - d: { capability: Socket, relationship: Plugs, count_range: [ 1, 2 ] }
    - twice: { capability: Socket, relationship: Plugs }
    - twice: { capability: Socket, relationship: Plugs }
    # ^^^^^ error: duplicate-definition
    - backwards: { capability: Socket, relationship: Plugs, count_range: [ 2, 1 ] }
    #                                                                         ^ error: wrong-shape
    - lost: { capability: Socket, relationship: Wires }
    #                                           ^^^^^ error: unknown-type
    - extra:
        capability: Socket
        relationship:
          type: Plugs
          properties:
            volts: { type: integer }
           #^^^^^ error: unknown-property
  Torch:
    derived_from: Lamp
    requirements:
    - a: { capability: Tap }
    #                  ^^^ error: invalid-refinement
    - b: { node: Floor }
    #            ^^^^^ error: invalid-refinement
    - c: { relationship: Drinks }
    #                    ^^^^^^ error: invalid-refinement
    - d: { count_range: [ 0, 2 ] }
    #                   ^^^^^^^^ error: invalid-refinement
