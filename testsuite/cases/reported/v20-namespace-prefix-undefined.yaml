# A prefix must be the namespace of an import, and 2.0 has no built-in tosca prefix (2.0 6.8.4).
-- looms.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Loom: {}
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
  - url: looms.yaml
    namespace: craft
service_template:
  node_templates:
    good:
      type: craft:Loom
    bad:
      type: tosca:Loom
      #     ^^^^^^^^^^ error: unknown-namespace
