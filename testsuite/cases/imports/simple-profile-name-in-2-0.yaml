# Of the types that end alike, the suggestion is the one with the fewest other parts.
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
  - profile: org.oasis-open.simple:2.0
node_types:
  Server: { derived_from: tosca.nodes.Compute }
  #                       ^^^^^^^^^^^^^^^^^^^ error: unknown-type "`Compute`"
