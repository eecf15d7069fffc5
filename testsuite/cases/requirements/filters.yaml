# TOSCA 2.0, 8.6: the filters of the definition and of the assignment both hold. One on run-time data stays open.
targets: plain.host = little
targets: picky.host = mighty
targets: later.host =
expect: /open_requirements/later[0].host[0]/reason = "mutable"
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Host:
    properties: { cpus: { type: integer } }
relationship_types:
  RunsOn: {}
node_types:
  Machine:
    properties: { zone: { type: string } }
    attributes: { load: { type: integer } }
    capabilities: { host: Host }
  Job:
    requirements:
    - host:
        capability: Host
        node: Machine
        relationship: RunsOn
        count_range: [ 1, 1 ]
        node_filter: { $equal: [ { $get_property: [ SELF, TARGET, zone ] }, eu ] }
service_template:
  node_templates:
    abroad: { type: Machine, properties: { zone: us }, capabilities: { host: { properties: { cpus: 8 } } } }
    little: { type: Machine, properties: { zone: eu }, capabilities: { host: { properties: { cpus: 1 } } } }
    mighty: { type: Machine, properties: { zone: eu }, capabilities: { host: { properties: { cpus: 8 } } } }
    plain: { type: Job }
   #^^^^^ warning: ambiguous-target "`mighty` would also fit"
    picky:
      type: Job
      requirements:
      - host:
          node_filter: { $greater_than: [ { $get_property: [ SELF, CAPABILITY, cpus ] }, 4 ] }
    later:
      type: Job
      requirements:
      - host:
          node_filter: { $less_than: [ { $get_attribute: [ SELF, TARGET, load ] }, 4 ] }
