# A field that a property refines in place is in the property's definition, which takes version 1.1 of the IR.
expect: /ir_version = "1.1"
expect: /types/node/Oven/properties/size/fields/width/mutability = "immutable"
absent: /types/node/Oven/properties/size/fields/depth
absent: /types/data/Size/properties/width/mutability
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Size:
    properties: { width: { type: integer }, depth: { type: integer } }
node_types:
  Oven:
    properties:
      size:
        type: Size
        properties:
       #^^^^^^^^^^ warning: nonstandard-definition
          width: { metadata: { scarpia.mutability: immutable } }
service_template:
  node_templates:
    oven: { type: Oven, properties: { size: { width: 60, depth: 50 } } }
