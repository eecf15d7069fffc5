# Values that read each other give one error.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Cell:
    properties: { n: { type: integer } }
service_template:
  node_templates:
    a: { type: Cell, properties: { n: { $get_property: [ b, n ] } } }
    #                                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: value-cycle
    b: { type: Cell, properties: { n: { $get_property: [ a, n ] } } }
    c: { type: Cell, properties: { n: { $get_property: [ a, n ] } } }
