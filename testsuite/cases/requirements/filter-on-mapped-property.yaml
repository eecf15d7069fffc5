# An output can change a property that it is mapped to, so a filter that reads it keeps every candidate.
expect: /open_requirements/*/candidates/*/node = [["a[0]", "b[0]"], ["a[0]", "b[0]"]]
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types: { Host: {} }
relationship_types: { RunsOn: {} }
interface_types:
  Probe: { operations: { measure: {} } }
node_types:
  Machine:
    properties: { size: { type: integer } }
    capabilities: { host: Host }
    interfaces:
      Probe: { type: Probe, operations: { measure: { outputs: { found: [ SELF, size ] } } } }
  App:
    requirements: [ { host: { capability: Host, node: Machine, relationship: RunsOn } } ]
service_template:
  node_templates:
    a: { type: Machine, properties: { size: 1 } }
    b: { type: Machine, properties: { size: 2 } }
    exact:
      type: App
      requirements: [ { host: { node_filter: { $equal: [ { $get_attribute: [ SELF, TARGET, size ] }, 3 ] } } } ]
    large:
      type: App
      requirements: [ { host: { node_filter: { $greater_than: [ { $get_attribute: [ SELF, TARGET, size ] }, 1 ] } } } ]
