# Tolerated in 1.x: an import that resolves only from the entry's folder, and a type that only another file imports.
-- types/base.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Base: {}
-- types/app.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ types/base.yaml ]
#          ^^^^^^^^^^^^^^^ warning: nonstandard-import
node_types:
  App: { derived_from: Base }
-- types/lazy.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Lazy: { derived_from: Base }
  #                     ^^^^ warning: unimported-type
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ types/app.yaml, types/lazy.yaml ]
topology_template:
  node_templates:
    idle: { type: Lazy }
