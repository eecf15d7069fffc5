# TOSCA 2.0, 8.5.5 and 14.3.5: allocations add up, and a full capability takes no more.
targets: job[0].host = vm[0]
targets: job[1].host = vm[0]
targets: job[2].host = vm[1]
expect: /relationships/job[2].host[0]/allocation = {"cpus": 2}
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Host:
    properties: { cpus: { type: integer, default: 5 } }
relationship_types:
  RunsOn: {}
node_types:
  Machine:
    capabilities: { host: Host }
  Job:
    requirements:
    - host: { capability: Host, relationship: RunsOn }
service_template:
  node_templates:
    vm: { type: Machine, count: 2 }
    job:
      type: Job
      count: 3
      requirements:
      - host: { node: Machine, allocation: { cpus: 2 } }
