# TOSCA 2.0, DSL Definitions: each entry has an anchor.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_2_0
dsl_definitions:
  small: &small { shelves: 1 }
  large: { shelves: 9 }
 #^^^^^ error: nonstandard-definition "anchor"
