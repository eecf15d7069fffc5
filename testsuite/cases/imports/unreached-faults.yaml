# A fault that the service does not reach cannot fail it: an unused type, an unset optional property, an overridden
# default, the entries of an empty list, an unused requirement, an unset field, and an import that supplies nothing used.
options: --deny warnings --allow import-not-found
value: boat.length = 9
value: boat.flags = []
value: boat.engine = {"power": 40}
-- types.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Engine:
    properties:
      power: { type: integer }
      turbo: { type: Turbo, required: false }
      #              ^^^^^ warning: unreached-faults "7 faults"
capability_types:
  Berth: {}
node_types:
  Raft: { derived_from: Driftwood }
  Boat:
    description: [ not, text ]
    properties:
      length: { type: integer, default: long }
      mast: { type: Mast, required: false }
      flags: { type: list, entry_schema: Flag, default: [] }
      engine: { type: Engine }
    requirements:
    - mooring: { capability: Berth, relationship: Rope }
-- extras.yaml --
tosca_definitions_version: tosca_2_0
imports: [ gone.yaml ]
node_types:
  Sail: { derived_from: Cloth }
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml, extras.yaml ]
service_template:
  node_templates:
    boat: { type: Boat, properties: { length: 9, engine: { power: 40 } } }
