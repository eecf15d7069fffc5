# TOSCA 2.0, 6.5 and 6.8.2.2: a file in a repository finds its own imports there.
value: a.size = 3
-- https://example.org/types/base.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Base:
    properties:
      size: { type: integer, default: 3 }
-- https://example.org/types/disk.yaml --
tosca_definitions_version: tosca_2_0
imports: [ base.yaml ]
node_types:
  Disk: { derived_from: Base }
-- main.yaml --
tosca_definitions_version: tosca_2_0
repositories:
  store: https://example.org/types/
imports:
- { url: disk.yaml, repository: store }
service_template:
  node_templates:
    a: { type: Disk }
