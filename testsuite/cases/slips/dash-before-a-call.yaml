# The dash is there, and only its space is missing.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Seats:
    derived_from: integer
    validation:
      $and:
        -$greater_than: [ $value, 0 ]
       #^ error: yaml-syntax "this dash needs a space after it"
        - $less_than: [ $value, 9 ]
