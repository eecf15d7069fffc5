tosca_definitions_version: tosca_2_0
imports:
- url: https://example.com/types/database.yaml
node_types:
  Postgres: {}
service_template:
  substitution_mappings:
    node_type: Database
  node_templates:
    postgres: { type: Postgres }
