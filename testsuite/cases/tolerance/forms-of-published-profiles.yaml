# Tolerated in a 2.0 profile: a built-in type that it defines again, and a property that a capability definition adds.
value: loom.model = "latest"
expect: /nodes/loom[0]/capabilities/stand/properties/height/value = 80
-- weaving.yaml --
tosca_definitions_version: tosca_2_0
profile: example.weaving:1.0
data_types:
  version: { derived_from: string }
 #^^^^^^^ warning: duplicate-definition
capability_types:
  Stand: {}
node_types:
  Loom:
    properties:
      model: { type: version }
    capabilities:
      stand: { type: Stand, properties: { height: { type: integer } } }
      #                                   ^^^^^^ warning: nonstandard-definition
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ weaving.yaml ]
service_template:
  node_templates:
    loom: { type: Loom, properties: { model: latest }, capabilities: { stand: { properties: { height: 80 } } } }
