# TOSCA 2.0, 10.2.2.2 and 10.2.5: scalar types with one name for their unit are still two types, unless one derives
# from the other or both from a third.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Distance: { derived_from: scalar, units: { m: 1 } }
  Height: { derived_from: Distance }
  Depth: { derived_from: Distance }
  Wait: { derived_from: scalar, units: { m: 1 } }
node_types:
  Dive:
    properties:
      height: { type: Height, default: 3 m }
      depth: { type: Depth, default: 4 m }
      wait: { type: Wait, default: 5 m }
      fall: { type: Distance, default: { $sum: [ $get_property: [ SELF, height ], $get_property: [ SELF, depth ] ] } }
      sum: { type: Height, default: { $sum: [ $get_property: [ SELF, height ], $get_property: [ SELF, wait ] ] } }
      #                                                                        ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: nonstandard-value
      copy: { type: Wait, default: { $get_property: [ SELF, depth ] } }
      #                            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: nonstandard-value
      less: { type: boolean, default: { $less_than: [ $get_property: [ SELF, wait ], $get_property: [ SELF, depth ] ] } }
      #                                                                              ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: nonstandard-value
