# TOSCA 2.0, 6.7 and 6.8.2.1: a profile is imported by name, and its versions are different profiles.
options: --profile-path profiles
value: old.version = 1
value: new.version = 2
-- profiles/one.yaml --
tosca_definitions_version: tosca_2_0
profile: org.example.disks:1
node_types:
  Disk:
    properties: { version: { type: integer, default: 1 } }
-- profiles/two.yaml --
tosca_definitions_version: tosca_2_0
profile: org.example.disks:2
node_types:
  Disk:
    properties: { version: { type: integer, default: 2 } }
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- { profile: "org.example.disks:1", namespace: v1 }
- { profile: "org.example.disks:2", namespace: v2 }
service_template:
  node_templates:
    old: { type: v1:Disk }
    new: { type: v2:Disk }
