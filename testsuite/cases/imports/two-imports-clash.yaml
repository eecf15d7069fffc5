# TOSCA 2.0, 6.8.4: two files that define one name cannot be imported into one namespace.
-- disks.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Disk: {}
 #^^^^ error: duplicate-definition
-- drives.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Disk: { description: another }
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ disks.yaml, drives.yaml ]
