# The files of a profile are its own: checking the profile shows their faults.
-- rafts.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Raft: { derived_from: Driftwood }
  #                     ^^^^^^^^^ error: unknown-type
-- main.yaml --
tosca_definitions_version: tosca_2_0
profile: example.harbour:1.0
imports: [ rafts.yaml ]
