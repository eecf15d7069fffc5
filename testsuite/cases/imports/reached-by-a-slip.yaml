# A slip that keeps a definition out of use is reached: an unknown key where a default or a range may have been meant,
# and a section that is indented too little. So is a default that an open input will get.
command: check
-- types.yaml --
tosca_definitions_version: tosca_2_0
repositories:
  unused: { description: Nowhere. }
  # warning: unreached-faults "4 faults"
data_types:
  Engine:
    properties:
      power: { type: integer, default: strong }
      #                                ^^^^^^ error: type-mismatch
capability_types:
  Berth: { valid_source_node_types: [ Ferry ] }
node_types:
  Boat:
    metadata: 3
    properties:
      masts: { type: integer, required: false, initial: 2 }
      #                                        ^^^^^^^ error: unknown-keyname
      crew: { type: integer, defualt: 2 }
      engine: { type: Engine }
    capabilities: { berth: Berth }
  attributes: { speed: { type: integer } }
  #             ^^^^^ error: unknown-keyname
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  inputs:
    engine: { type: Engine }
  node_templates:
    boat: { type: Boat, properties: { crew: 3, engine: { $get_input: engine } } }
