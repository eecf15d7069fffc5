# TOSCA 2.0, 6.8.4: namespaces nest, and keep two types of one name apart.
value: own.kind = "own"
value: near.kind = "near"
value: far.kind = "far"
-- far.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Pod:
    properties: { kind: { type: string, default: far } }
-- near.yaml --
tosca_definitions_version: tosca_2_0
imports:
- { url: far.yaml, namespace: k8s }
node_types:
  Pod:
    derived_from: k8s:Pod
    properties: { kind: { default: near } }
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- { url: near.yaml, namespace: my }
node_types:
  Pod:
    properties: { kind: { type: string, default: own } }
service_template:
  node_templates:
    own: { type: Pod }
    near: { type: my:Pod }
    far: { type: my:k8s:Pod }
