# A node comes after its targets, and after a node whose attribute it reads. A folded value adds no dependency.
expect: /nodes/*/id = ["c[0]", "d[0]", "b[0]", "a[0]"]
expect: /nodes/a[0]/depends_on = ["b[0]"]
expect: /nodes/b[0]/depends_on = ["d[0]"]
expect: /nodes/b[0]/properties/peer/mutability = "mutable"
absent: /nodes/c[0]/depends_on
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Api: {}
relationship_types:
  Calls: {}
node_types:
  Part:
    properties: { peer: { type: string, default: none } }
    attributes: { address: { type: string } }
    capabilities: { api: Api }
    requirements:
    - api: { capability: Api, relationship: Calls }
service_template:
  node_templates:
    a: { type: Part, requirements: [ api: b ] }
    b: { type: Part, properties: { peer: { $get_attribute: [ d, address ] } } }
    c: { type: Part, properties: { peer: { $get_property: [ d, peer ] } } }
    d: { type: Part }
