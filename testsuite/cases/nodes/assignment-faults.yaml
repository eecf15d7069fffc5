# TOSCA 2.0, 7.2, 8.3 and 8.5: a template assigns only what its type defines.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Door:
    properties: { width: { type: integer } }
node_types:
  Tent: {}
  House:
    capabilities: { front: Door }
service_template:
  node_templates:
    a: { type: Tent, directives: [ pitch ] }
    #                              ^^^^^ warning: unknown-directive
    b: { type: Tent, capabilities: { flap: {} } }
    #                                ^^^^ error: unknown-capability
    c: { type: Tent, requirements: [ ground: a ] }
    #                                ^^^^^^ error: unknown-requirement
    d: { type: Tent, interfaces: { Admin: {} } }
    #                              ^^^^^ error: unknown-interface
    e: { type: House }
   #^ error: missing-property
    f:
      type: House
      capabilities:
        front:
          properties:
            width: wide
            #      ^^^^ error: type-mismatch
            colour: red
           #^^^^^^ error: unknown-property
