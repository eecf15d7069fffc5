# This compiles only with the scarpia.toml that docs/cli.md shows, which behaviour.py puts beside it.
tosca_definitions_version: tosca_2_0
imports:
- profile: example.web:1.0
- url: https://example.com/types/database.yaml
service_template:
  inputs:
    region: { type: string }
    zones: { type: list, entry_schema: string }
    size: { type: integer }
    password: { type: string, default: unused }
  node_templates:
    web:
      type: Web
      properties:
        region: { $get_input: region }
        zones: { $get_input: zones }
        size: { $get_input: size }
        password: { $get_input: password }
    cache: { type: Cache }
    db: { type: Database }
