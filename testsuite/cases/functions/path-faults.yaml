# TOSCA 2.0, 10.3: a path names what exists, and is reported at the step that does not.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Box:
    properties: { size: { type: integer, default: 1 } }
    attributes: { load: { type: integer } }
service_template:
  node_templates:
    box: { type: Box }
  outputs:
    a: { value: { $get_property: [ boxx, size ] } }
    #                              ^^^^ error: unknown-template
    b: { value: { $get_property: [ box, colour ] } }
    #                                   ^^^^^^ error: unknown-property
    c: { value: { $get_property: [ box, load ] } }
    #                                   ^^^^ error: unknown-property
    d: { value: { $get_attribute: [ box, weight ] } }
    #                                    ^^^^^^ error: unknown-attribute
    e: { value: { $get_property: [ box, CAPABILITY, lid, size ] } }
    #                                               ^^^ error: unknown-capability
    f: { value: { $get_property: [ box, RELATIONSHIP, shelf, TARGET, size ] } }
    #                                                 ^^^^^ error: unknown-requirement
    g: { value: { $get_artifact: [ box, label ] } }
    #                                   ^^^^^ error: unknown-artifact
    h: { value: { $get_property: [ box, size, inner ] } }
    #                                         ^^^^^ error: invalid-path
    i: { value: { $get_property: [ SELF, size ] } }
    #                              ^^^^ error: invalid-path
    j: { value: { $get_property: [ box, 3, size ] } }
    #                                   ^ error: invalid-path
    k: { value: { $get_property: [ box, TARGET, size ] } }
    #                                   ^^^^^^ error: invalid-path
    l: { value: { $get_input: size } }
    #                         ^^^^ error: unknown-input
