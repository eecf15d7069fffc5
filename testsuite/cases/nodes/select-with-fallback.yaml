# TOSCA 2.0, 7.2.1: directives are tried in order. A node that may be created needs all its values, and gets its
# defaults. They are not folded into what reads them, since the selected node has its own.
value: either.size = 3
value: either.tier = "basic"
expect: /nodes/either[0]/directives = ["select", "create"]
absent: /nodes/existing[0]/properties/tier/value
value: substituted.tier = "basic"
expect: /outputs/size/expr = {"ref": {"entity": "either[0]", "property": "size"}}
expect: /nodes/either[0]/filter/args/0 = {"ref": {"entity": "either[0]", "property": "size"}}
output: kind = "disk"
output: created = 1
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Store:
    properties:
      size: { type: integer }
      tier: { type: string, default: basic }
      kind: { type: string, value: disk }
service_template:
  node_templates:
    existing: { type: Store, directives: [ select ] }
    either:
      type: Store
      directives: [ select, create ]
      properties: { size: 3 }
      node_filter: { $greater_than: [ { $get_property: [ SELF, size ] }, 2 ] }
    lacking: { type: Store, directives: [ select, create ] }
   #^^^^^^^ warning: unset-property
    substituted: { type: Store, directives: [ select, substitute ], properties: { size: 2 } }
    created: { type: Store, directives: [ create, select ], properties: { size: 1 } }
  outputs:
    size: { value: { $get_property: [ either, size ] } }
    kind: { value: { $get_property: [ either, kind ] } }
    created: { value: { $get_property: [ created, size ] } }
