# TOSCA 2.0, 6.8.2.2: a relative URL starts at the importing file, and an absolute one at the repository's root.
expect: /types/node/Leaf/ancestors = ["Branch", "Trunk"]
-- trunk.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Trunk: {}
-- tree/branch.yaml --
tosca_definitions_version: tosca_2_0
imports: [ /trunk.yaml ]
node_types:
  Branch: { derived_from: Trunk }
-- tree/leaf.yaml --
tosca_definitions_version: tosca_2_0
imports: [ branch.yaml, ../trunk.yaml ]
node_types:
  Leaf: { derived_from: Branch }
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- url: tree/leaf.yaml
service_template:
  node_templates:
    leaf: { type: Leaf }
