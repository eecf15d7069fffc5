# A capability that is neither a type nor a name of the node type is reported at the definition alone.
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Berth: {}
relationship_types:
  Moors: {}
node_types:
  Quay: { capabilities: { berth: Berth } }
  Boat:
    requirements:
    - berth: { capability: Anchorage, node: Quay, relationship: Moors }
    #                      ^^^^^^^^^ error: unknown-type
service_template:
  node_templates:
    quay: { type: Quay }
    ark: { type: Boat, requirements: [ berth: quay ] }
    barge: { type: Boat, requirements: [ berth: { directives: [ internal ] } ] }
