# Simple Profile 1.3, 3.3.3 and 3.3.6: ranges, and the four kinds of scalar.
value: a.size = {"value": 1610612736, "unit": "B"}
value: a.time = {"value": 7200, "unit": "s"}
value: a.frequency = {"value": 2500000000, "unit": "Hz"}
value: a.bitrate = {"value": 10000000, "unit": "bps"}
value: a.ports = [1, null]
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Meter:
    properties:
      size: { type: scalar-unit.size, default: 1.5 GiB }
      time: { type: scalar-unit.time, default: 2 h }
      frequency: { type: scalar-unit.frequency, default: 2.5 GHz }
      bitrate: { type: scalar-unit.bitrate, default: 10 Mbps }
      ports: { type: range, default: [ 1, UNBOUNDED ] }
topology_template:
  node_templates:
    a: { type: Meter }
