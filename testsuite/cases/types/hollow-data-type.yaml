# TOSCA 2.0, 9.2: a data type has a parent or a property.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Hollow: { description: Anything }
 #^^^^^^ warning: nonstandard-definition
