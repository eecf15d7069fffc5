# The Kubernetes profile: an integer-or-string and a quantity take what the API server takes, and nothing else.
-- main.yaml --
tosca_definitions_version: scarpia_1_1
imports:
- { profile: "scarpia.kubernetes:1.34", namespace: k8s }
service_template:
  node_templates:
    front:
      type: k8s:Service
      properties:
        spec:
          ports:
          - { port: 1, targetPort: 8080 }
          - { port: 2, targetPort: http }
          - { port: 3, targetPort: true }
          #                        ^^^^ error: type-mismatch
    quota:
      type: k8s:ResourceQuota
      properties:
        spec:
          hard:
            cpu: 0.5
            memory: 1GB
            #       ^^^ error: invalid-literal
