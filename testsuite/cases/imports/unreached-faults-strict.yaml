# With --strict, every fault of an import is shown.
options: --strict
-- types.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Boat: {}
  Raft: { derived_from: Driftwood }
  #                     ^^^^^^^^^ error: unknown-type
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    boat: { type: Boat }
