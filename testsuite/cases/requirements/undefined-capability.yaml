# A requirement for a capability that nothing defines binds to no node of its own accord.
targets: ark.berth =
targets: barge.berth = tree
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ profile: "harbour:1.0" ]
service_template:
  node_templates:
    tree: { type: Tree }
    ark: { type: Boat }
   #^^^ warning: no-target "is not defined"
    barge: { type: Boat, requirements: [ berth: tree ] }
-- profile.yaml --
tosca_definitions_version: tosca_2_0
profile: harbour:1.0
imports: [ { url: base.yaml, namespace: base } ]
node_types:
  Tree:
    capabilities: { shade: base:Shade }
  Boat:
    requirements:
    - berth: { capability: base:Berth, node: base:Quay, relationship: base:Moors, count_range: [ 1, 1 ] }
    # warning: nonstandard-definition
-- base.yaml --
tosca_definitions_version: tosca_2_0
capability_types: { Shade: {} }
relationship_types: { Moors: {} }
