# No version is assumed for other YAML, for a misspelt version key, or under TOSCA 2.0.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ settings.yaml, slip.yaml, new.yaml ]
-- settings.yaml --
colour: blue
#< error: missing-version
-- slip.yaml --
tosca_definition_version: tosca_simple_yaml_1_0
#< error: missing-version "did you mean"
node_types:
  Till: { derived_from: tosca.nodes.Root }
-- new.yaml --
tosca_definitions_version: tosca_2_0
imports: [ bare.yaml ]
-- bare.yaml --
node_types:
#< error: missing-version
  Scale: {}
