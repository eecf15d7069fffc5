# A vendor's dialect gives one error that names it, and nothing about its keynames.
-- main.yaml --
tosca_definitions_version: cloudify_dsl_1_3
#                          ^^^^^^^^^^^^^^^^ error: unknown-version "Cloudify"
plugins: {}
node_templates:
  vm: { type: cloudify.nodes.Compute }
