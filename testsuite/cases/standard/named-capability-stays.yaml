# TOSCA 2.0, 8.5.2: an assignment cannot change a capability that the definition gives by name.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Shelf: {}
relationship_types:
  StandsOn: {}
node_types:
  Rack: { capabilities: { top: Shelf, bottom: Shelf } }
  Pot:
    requirements:
      - shelf: { capability: top, node: Rack, relationship: StandsOn }
service_template:
  node_templates:
    rack: { type: Rack }
    pot:
      type: Pot
      requirements:
        - shelf: { node: rack, capability: top }
        - shelf: { node: rack, capability: bottom }
        #                ^^^^ error: unfit-target
