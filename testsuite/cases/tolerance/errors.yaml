# Errors in 1.x too: an unknown type, an unset or undeclared property, a wrong type, an unknown unit.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    a: { type: radon.nodes.Function }
    #          ^^^^^^^^^^^^^^^^^^^^ error: unknown-type "--library"
    b: { type: tosca.nodes.Root, properties: { size: 1 } }
    #                                          ^^^^ error: unknown-property
    c: { type: tosca.nodes.network.Port, properties: { order: first }, directives: [ select ] }
    #                                                         ^^^^^ error: type-mismatch
    d: { type: tosca.nodes.Storage.ObjectStorage }
   #^ error: missing-property
    e:
      type: Compute
      capabilities:
        host:
          properties: { mem_size: 4 GBytes }
          #                       ^^^^^^^^ error: unknown-unit
