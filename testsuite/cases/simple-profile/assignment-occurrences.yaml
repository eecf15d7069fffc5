# Simple Profile 1.3, 3.8.2: an assignment makes the fewest relationships that its range allows, but at least one.
targets: a.berth = quay[0] quay[1]
targets: b.berth = quay[0] quay[1]
targets: c.berth = quay[2]
targets: d.berth = quay[2]
targets: e.berth = quay[3]
targets: f.berth = quay[3]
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
    quay: { type: Quay, instance_count: 4 }
    a: { type: Boat, requirements: [ berth: { node: quay, occurrences: [ 2, 3 ] } ] }
    b: { type: Boat, requirements: [ berth: { node: quay, occurrences: 2 } ] }
    c: { type: Boat, requirements: [ berth: { node: quay, occurrences: [ 0, 1 ] } ] }
    d: { type: Boat, requirements: [ berth: { node: quay, occurrences: [ 3, 2 ] } ] }
    # warning: nonstandard-value "not a range"
    e: { type: Boat, requirements: [ berth: { node: quay, occurrences: twice } ] }
    # warning: nonstandard-value "not a range"
    f: { type: Boat, requirements: [ berth: { node: quay, occurrences: [ 1, UNBOUNDED ] } ] }
    # warning: nonstandard-value "ends at 3"
