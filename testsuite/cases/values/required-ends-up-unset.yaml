# TOSCA 2.0, 9.4, 9.5 and 9.8: what is required cannot take the value of an optional property that is unset.
absent: /nodes/bare[0]/properties/title/value
value: full.title = "Ann"
value: full.card = {"holder": "Ann"}
expect: /nodes/field[0]/properties/card/expr/call = "map"
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Card:
    properties:
      holder: { type: string }
      note: { type: string, required: false }
capability_types:
  Sign: { properties: { text: { type: string, default: none } } }
node_types:
  Guest:
    properties:
      nickname: { type: string, required: false }
      title: { type: string, default: { $get_property: [ SELF, nickname ] } }
      remark: { type: string, required: false }
      card: { type: Card, required: false }
      void: { type: nil, default: null }
    capabilities: { sign: Sign }
service_template:
  node_templates:
    bare: { type: Guest }
   #^^^^ warning: unset-property "`title`"
    assigned:
      type: Guest
      properties:
        title: { $get_property: [ bare, nickname ] }
        #      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: unset-property
        remark: { $get_property: [ bare, nickname ] }
      capabilities:
        sign: { properties: { text: { $get_property: [ bare, nickname ] } } }
        #                           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: unset-property
    field:
      type: Guest
      properties:
        title: Bo
        card: { holder: { $get_property: [ bare, nickname ] } }
        #               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: unset-property "`holder`"
    full:
      type: Guest
      properties:
        nickname: Ann
        card: { holder: { $get_property: [ SELF, nickname ] }, note: { $get_property: [ SELF, remark ] } }
  outputs:
    promised: { type: string, value: { $get_property: [ bare, nickname ] } }
    #                                ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: unset-property
    optional: { type: string, required: false, value: { $get_property: [ bare, nickname ] } }
    untyped: { value: { $get_property: [ bare, nickname ] } }
