# Simple Profile 1.3, 4: functions have no `$`, and paths have HOST, SOURCE, TARGET and bare member names.
value: app.cpus = 4
value: app.tier = "gold"
value: app.url = "http://a:8080"
output: joined = "a,b"
output: part = "b"
output: nested = 443
expect: /outputs/script/expr/args/0/ref = {"entity": "app[0]", "artifact": "script"}
expect: /outputs/address/expr = {"ref": {"entity": "vm[0]", "attribute": "private_address"}}
expect: /relationships/app[0].host[0]/properties/from/value = 4
expect: /relationships/app[0].host[0]/properties/to/value = "gold"
expect: /nodes/app[0]/interfaces/Standard/operations/create/outputs/pid/to/entity = "app[0]"
output: machines = ["vm[0]"]
-- run.sh --
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
relationship_types:
  Placed:
    derived_from: tosca.relationships.HostedOn
    properties:
      from: { type: integer }
      to: { type: string }
node_types:
  Machine:
    derived_from: Compute
    properties:
      tier: { type: string, default: gold }
  App:
    derived_from: SoftwareComponent
    properties:
      cpus: { type: integer }
      tier: { type: string }
      url: { type: string }
topology_template:
  inputs:
    ports: { type: list, entry_schema: integer, default: [ 8080, 443 ] }
  node_templates:
    vm:
      type: Machine
      capabilities:
        host: { properties: { num_cpus: 4 } }
    app:
      type: App
      properties:
        cpus: { get_property: [ SELF, host, num_cpus ] }
        tier: { get_property: [ HOST, tier ] }
        url: { concat: [ "http://a:", { get_input: [ ports, 0 ] } ] }
      artifacts:
        script: run.sh
      interfaces:
        Standard: { create: run.sh }
      requirements:
      - host:
          node: vm
          relationship:
            type: Placed
            properties:
              from: { get_property: [ SOURCE, cpus ] }
              to: { get_property: [ TARGET, tier ] }
  outputs:
    joined: { value: { join: [ [ a, b ], "," ] } }
    part: { value: { token: [ "a:b", ":", 1 ] } }
    nested: { value: { get_input: [ ports, 1 ] } }
    script: { value: { get_artifact: [ app, script ] } }
    address: { value: { get_attribute: [ vm, private_address ] } }
    pid: { value: { get_operation_output: [ app, Standard, create, pid ] } }
    machines: { value: { get_nodes_of_type: Compute } }
