# TOSCA 2.0, 7.2.1: a node template's filter serves `select` only.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Kiln: { properties: { heat: { type: integer, default: 1 } } }
service_template:
  node_templates:
    rented:
      type: Kiln
      directives: [ select ]
      node_filter: { $equal: [ { $get_property: [ SELF, heat ] }, 2 ] }
    own:
      type: Kiln
      node_filter: { $equal: [ { $get_property: [ SELF, heat ] }, 2 ] }
      # warning: ignored-keyname
