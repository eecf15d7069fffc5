# TOSCA 2.0, 9.1.3.1: each entry of a list has the list's entry type, and an unset value has none.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Boat:
    properties:
      name: { type: string, required: false }
      names: { type: list, entry_schema: string }
service_template:
  node_templates:
    named: { type: Boat, properties: { name: Ada, names: [ { $get_property: [ SELF, name ] } ] } }
    bare: { type: Boat, properties: { names: [ { $get_property: [ SELF, name ] } ] } }
    #                                          ^... warning: unset-property
