# `--library` makes a tree of type files visible with no import.
options: --strict --library library
expect: /types/node/example.Function/ancestors = ["example.Base", "tosca.nodes.Root"]
-- library/base/NodeType.tosca --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  example.Base: { derived_from: tosca.nodes.Root }
-- library/function/types.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  example.Function: { derived_from: example.Base }
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    a: { type: example.Function }
