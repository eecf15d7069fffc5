tosca_definitions_version: scarpia_1_1
# Written by `scarpia import`.
profile: "example.com:v1"

imports:
- { profile: "scarpia.kubernetes:1.34", namespace: k8s }

data_types:
  Database.spec:
    properties:
      engine: { type: string, validation: { $valid_values: [ $value, [ postgres, mysql ] ] }, mutability: immutable }
      gigabytes: { type: integer, required: false }
      passwordSecret: { type: string }

  Database.status:
    properties:
      conditions: { type: list, entry_schema: { type: Database.status.conditions }, required: false }
      host: { type: string, required: false }

  Database.status.conditions:
    properties:
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

node_types:
  Database:
    derived_from: k8s:Object
    metadata:
      x-kubernetes-group-version-kind: { group: example.com, version: v1, kind: Database }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: Database.spec }
    attributes:
      status: { type: Database.status }
