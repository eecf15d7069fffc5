# Simple Profile 1.3, 3.8.1.2 and 3.8.2.3: the `occurrences` of an assignment lie within those of its definition.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Rack:
    derived_from: tosca.nodes.Root
    capabilities:
      top: { type: tosca.capabilities.Node, occurrences: [ 0, 2 ] }
topology_template:
  node_templates:
    fine: { type: Rack, capabilities: { top: { occurrences: [ 0, 1 ] } } }
    rack: { type: Rack, capabilities: { top: { occurrences: [ 0, 3 ] } } }
    # error: nonstandard-value
