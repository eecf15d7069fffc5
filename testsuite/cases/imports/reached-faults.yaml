# A fault in an import is an error where a value, a link or an operation of the service depends on it.
-- types.yaml --
tosca_definitions_version: tosca_2_0
dsl_definitions:
  gauge: &gauge { type: Gauge }
  #                     ^^^^^ error: unknown-type
data_types:
  Engine:
    properties:
      power: { type: integer, default: strong }
      #                                ^^^^^^ error: type-mismatch
      turbo: { type: Turbo, required: false }
      #              ^^^^^ error: unknown-type
  Knots:
    derived_from: integer
    validation: { $less_than: [ $value ] }
    #           ^... error: invalid-call
capability_types:
  Berth: {}
interface_types:
  Crew: { operations: { sail: {} } }
node_types:
  Hull: { derived_from: Driftwood }
  #                     ^^^^^^^^^ error: unknown-type
  Raft: { derived_from: Hull }
  Boat:
    properties:
      length: { type: integer, default: long }
      #                                 ^^^^ error: type-mismatch
      flags: { type: list, entry_schema: Flag }
      #                                  ^^^^ error: unknown-type
      engine: { type: Engine, default: { turbo: 1 } }
      speed: { type: Knots }
      fuel: *gauge
      colour: { default: red }
     #^^^^^^ error: missing-keyname
    capabilities: { berth: Berth }
    requirements:
    - mooring: { capability: Berth, relationship: Rope }
    #                                             ^^^^ error: unknown-type
    - anchor: { capability: Berth, count_range: [ 2, 1 ] }
    #                                                ^ error: wrong-shape
    interfaces:
      crew: { type: Crew, operations: { sial: go } }
      #                                 ^^^^ error: unknown-operation
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    raft: { type: Raft }
    boat:
      type: Boat
      properties: { flags: [ blue ], speed: 5, fuel: 3 }
      requirements: [ { mooring: raft } ]
