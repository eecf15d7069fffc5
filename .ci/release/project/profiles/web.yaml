tosca_definitions_version: tosca_2_0
profile: example.web:1.0
node_types:
  Web:
    properties:
      region: { type: string }
      zones: { type: list, entry_schema: string }
      size: { type: integer }
      password: { type: string }
