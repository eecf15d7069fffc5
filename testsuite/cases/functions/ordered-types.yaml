# TOSCA 2.0, 9.1.2.1 and 9.1.2.3: versions and timestamps compare by meaning, and not as text.
output: minor = true
output: qualifier = true
output: instant = true
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Release:
    properties:
      number: { type: version, default: "1.10" }
      date: { type: timestamp, default: "2024-01-01T01:00:00+02:00" }
service_template:
  node_templates:
    a: { type: Release }
  outputs:
    minor: { value: { $greater_than: [ { $get_property: [ a, number ] }, "1.9" ] } }
    qualifier: { value: { $greater_than: [ { $get_property: [ a, number ] }, 1.10.0.beta ] } }
    instant: { value: { $less_than: [ { $get_property: [ a, date ] }, "2024-01-01T00:00:00Z" ] } }
