# TOSCA 2.0, 6.8.4: a type in a namespace needs its prefix, and names in one namespace are unique.
-- pods.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Pod: {}
-- disks.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Disk: {}
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- { url: pods.yaml, namespace: k8s }
- disks.yaml
node_types:
  Bare: { derived_from: Pod }
  #                     ^^^ error: unknown-type "k8s:Pod"
  Mistyped: { derived_from: k9s:Pod }
  #                         ^^^^^^^ error: unknown-namespace
  Absent: { derived_from: k8s:Service }
  #                       ^^^^^^^^^^^ error: unknown-type
  Disk: {}
 #^^^^ warning: shadowed-definition
