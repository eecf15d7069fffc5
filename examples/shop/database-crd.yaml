# What a database's operator would install. `scarpia import` makes database.yaml of it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: databases.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Database, plural: databases }
  versions:
  - name: v1
    served: true
    storage: true
    subresources: { status: {} }
    schema:
      openAPIV3Schema:
        type: object
        required: [ spec ]
        properties:
          spec:
            type: object
            required: [ engine, passwordSecret ]
            properties:
              engine:
                type: string
                enum: [ postgres, mysql ]
                x-kubernetes-validations:
                - { rule: self == oldSelf, message: the engine cannot change }
              gigabytes: { type: integer, default: 10 }
              passwordSecret: { type: string }
          status:
            type: object
            properties:
              host: { type: string }
              conditions:
                type: array
                items:
                  type: object
                  properties:
                    type: { type: string }
                    status: { type: string }
                    reason: { type: string }
                    message: { type: string }
