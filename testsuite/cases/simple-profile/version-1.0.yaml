# Simple Profile 1.0: its own normative names, a relationship template, and the implicit single `host`.
options: --strict
targets: web.host = vm
targets: vm.local_storage = disk
expect: /relationships/vm[0].local_storage[0]/properties/location/value = "/data"
expect: /relationships/web[0].host[0]/hosting = true
value: disk.size = {"value": 10000000000, "unit": "B"}
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_0
topology_template:
  node_templates:
    web: { type: tosca.nodes.WebServer }
    vm:
      type: tosca.nodes.Compute
      requirements:
      - local_storage: { node: disk, relationship: mount }
    disk:
      type: tosca.nodes.BlockStorage
      properties: { size: 10 GB }
  relationship_templates:
    mount:
      type: tosca.relationships.AttachesTo
      properties: { location: /data }
