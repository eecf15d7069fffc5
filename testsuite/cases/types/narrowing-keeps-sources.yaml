# TOSCA 2.0, 8.2.1: both the derived capability type and the earlier definition limit the sources.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Tap: {}
  HotTap: { derived_from: Tap, valid_source_node_types: [ Kettle, Bath ] }
relationship_types:
  Hose: {}
node_types:
  Vessel: { requirements: [ { water: { capability: Tap, relationship: Hose } } ] }
  Kettle: { derived_from: Vessel }
  Bath: { derived_from: Vessel }
  Bucket: { derived_from: Vessel }
  Sink: { capabilities: { tap: { type: Tap, valid_source_node_types: [ Kettle, Bucket ] } } }
  KitchenSink: { derived_from: Sink, capabilities: { tap: HotTap } }
service_template:
  node_templates:
    sink: { type: KitchenSink }
    kettle: { type: Kettle, requirements: [ { water: sink } ] }
    bath: { type: Bath, requirements: [ { water: sink } ] }
    #                                            ^^^^ error: unfit-target
    bucket: { type: Bucket, requirements: [ { water: sink } ] }
    #                                                ^^^^ error: unfit-target
