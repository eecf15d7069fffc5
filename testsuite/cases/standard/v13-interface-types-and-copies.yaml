# Simple Profile 1.3, 3.7.5.4, 3.8.3.3 and 3.8.4.3: an interface type has no implementation,
# and the source of a copy is no copy.
options: --strict
-- fire.sh --
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
interface_types:
  Fire:
    derived_from: tosca.interfaces.Root
    operations:
      stoke: { description: Adds fuel. }
      light: { implementation: fire.sh }
      # error: ineffective-keyname
topology_template:
  node_templates:
    first: { type: tosca.nodes.Root }
    second: { copy: first }
    third: { copy: second }
    # error: invalid-copy
  relationship_templates:
    one: { type: tosca.relationships.DependsOn }
    two: { copy: one }
    three: { copy: two }
    # error: invalid-copy
