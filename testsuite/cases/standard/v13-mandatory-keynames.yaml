# Simple Profile 1.3, 3.6.6 to 3.6.12, 3.7.2, 3.7.3 and 3.8.3 to 3.8.6: the required keynames.
-- glaze.txt --
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports:
  - { namespace_prefix: clay, repository: depot }
  # ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: missing-keyname
repositories:
  depot: { url: "https://example.com/" }
  cellar: { description: no address }
 #^^^^^^ error: missing-keyname
node_types:
  Pot:
    derived_from: tosca.nodes.Root
    properties:
      size: { description: no type }
     #^^^^ warning: nonstandard-definition
    attributes:
      wear: { description: no type }
     #^^^^ warning: nonstandard-definition
    capabilities:
      top: { description: no type }
     #^^^ error: missing-keyname
    requirements:
      - shelf: tosca.capabilities.Node
    artifacts:
      glaze: glaze.txt
      slip: { type: tosca.artifacts.File }
     #^^^^ error: missing-keyname
topology_template:
  node_templates:
    pot: { description: no type }
   #^^^ error: missing-keyname
  relationship_templates:
    stands: { description: no type }
   #^^^^^^ error: missing-keyname
  groups:
    batch: { description: no type }
   #^^^^^ error: missing-keyname
  policies:
    - care: { description: no type }
    # ^^^^ error: missing-keyname
