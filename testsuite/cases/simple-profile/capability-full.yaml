# Simple Profile 1.3, 3.7.2: a named target past its upper bound is reported, and the relationship is made.
targets: cutter.berth = quay
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
capability_types:
  Berth: {}
node_types:
  Quay:
    capabilities:
      berth: { type: Berth, occurrences: [ 0, 2 ] }
  Boat:
    requirements:
    - berth: { capability: Berth, occurrences: [ 1, 3 ] }
topology_template:
  node_templates:
    quay: { type: Quay }
    wide: { type: Quay, capabilities: { berth: { occurrences: [ 0, 9 ] } } }
    # warning: nonstandard-value "ends at 2"
    ark: { type: Boat, requirements: [ berth: quay ] }
    barge: { type: Boat, requirements: [ berth: quay ] }
    cutter: { type: Boat, requirements: [ berth: quay ] }
    #                                            ^^^^ warning: capability-full
