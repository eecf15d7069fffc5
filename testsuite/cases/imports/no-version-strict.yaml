# Simple Profile 1.3, 3.10.3.1: every file states its version.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ shop.yaml ]
-- shop.yaml --
node_types:
#< error: missing-version
  Till: { derived_from: tosca.nodes.Root }
