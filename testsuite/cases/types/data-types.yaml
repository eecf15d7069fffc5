# TOSCA 2.0, 9.1 and 9.2: a data type has a parent or properties, and a name of its own.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Hollow: { validation: { $equal: [ $value, 1 ] } }
 #^^^^^^ error: invalid-definition
  string: { derived_from: integer }
 #^^^^^^ error: duplicate-definition
  Mixed:
    derived_from: integer
    properties:
   #^^^^^^^^^^ error: invalid-definition
      part: { type: string }
  Counted:
    derived_from: integer
    validation: { $matches: [ $value, a ] }
    #                         ^^^^^^ error: type-mismatch
