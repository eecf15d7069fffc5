# TOSCA 2.0, 8.3 and 8.5: directives say on which side of the service the other end of a relationship is.
targets: any.berth = public
targets: inside.berth = public
targets: outside.berth =
targets: outside_first.berth =
expect: /open_requirements/outside_first[0].berth[0]/candidates/*/node = ["public[0]"]
targets: named.berth = foreign
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Berth:
    properties: { metres: { type: integer, default: 10 } }
relationship_types:
  Moors: {}
node_types:
  Quay:
    properties: { depth: { type: integer, default: 5 } }
    capabilities: { berth: Berth }
  Boat:
    properties: { depth: { type: integer, required: false } }
    requirements:
    - berth: { capability: Berth, relationship: Moors }
    - fuel: { capability: Berth, relationship: Moors }
service_template:
  node_templates:
    foreign: { type: Quay, capabilities: { berth: { directives: [ external ] } } }
    public: { type: Quay, capabilities: { berth: { directives: [ external, internal, tidal ] } } }
    #                                                                                ^^^^^ warning: unknown-directive
    any: { type: Boat, requirements: [ berth: Quay ] }
    inside: { type: Boat, requirements: [ berth: { directives: [ internal, external ] } ] }
    outside: { type: Boat, requirements: [ berth: { directives: [ external ] } ] }
    outside_first: { type: Boat, requirements: [ berth: { directives: [ external, internal ] } ] }
    named: { type: Boat, requirements: [ berth: foreign ] }
    #                                           ^^^^^^^ warning: nonstandard-target
    torn: { type: Boat, requirements: [ berth: { node: public, directives: [ external ] } ] }
    #                                                  ^^^^^^ warning: nonstandard-target
    either: { type: Boat, requirements: [ berth: { node: public, directives: [ external, internal ] } ] }
