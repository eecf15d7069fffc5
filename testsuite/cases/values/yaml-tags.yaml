# TOSCA 2.0, 9.1.1.5 and 9.1.2.1: bytes and timestamps are strings, and never YAML's own types.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Parcel:
    properties:
      seal: { type: bytes, default: !!binary YWJj }
      #                                      ^^^^ error: unknown-tag
      sent: { type: timestamp, default: !!timestamp 2030-01-01 }
      #                                             ^^^^^^^^^^ error: unknown-tag
      code: { type: string, default: !!str 12 }
