# Silent in 1.x: a URL, a named import, another version, a cycle, and an imported topology, whose nodes are not taken.
options: --strict
expect: /nodes/*/id = ["a[0]", "b[0]"]
-- https://example.org/remote.yaml --
tosca_definitions_version: tosca_simple_yaml_1_1
node_types:
  Remote: { derived_from: tosca.nodes.Root }
-- flavour.yaml --
tosca_definitions_version: tosca_simple_yaml_1_2
imports: [ main.yaml ]
node_types:
  Flavour: { derived_from: tosca.nodes.Root }
topology_template:
  node_templates:
    inner: { type: Flavour }
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports:
- https://example.org/remote.yaml
- flavour: flavour.yaml
topology_template:
  node_templates:
    a: { type: Remote }
    b: { type: Flavour }
