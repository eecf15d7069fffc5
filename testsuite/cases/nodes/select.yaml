# TOSCA 2.0, 7.2.1, 8.6 and 10.2.1.8: a selected node exists elsewhere, so it needs no values, and keeps its filter.
expect: /nodes/vm[0]/directives = ["select"]
expect: /nodes/vm[0]/filter/args/0 = {"ref": {"entity": "vm[0]", "capability": "host", "allocation": "cpus"}}
expect: /outputs/zone/expr = {"ref": {"entity": "vm[0]", "property": "zone"}}
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Host:
    properties: { cpus: { type: integer } }
node_types:
  Machine:
    properties: { zone: { type: string } }
    capabilities: { host: Host }
service_template:
  node_templates:
    vm:
      type: Machine
      directives: [ select ]
      node_filter:
        $greater_or_equal: [ { $available_allocation: [ SELF, CAPABILITY, host, cpus ] }, 2 ]
  outputs:
    zone: { value: { $get_property: [ vm, zone ] } }
