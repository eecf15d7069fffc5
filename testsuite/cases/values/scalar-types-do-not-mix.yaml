# TOSCA 2.0, 10.2.2.2 and 10.2.5: operands are scalars of one type.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Mass: { derived_from: scalar, units: { g: 1 } }
  Length: { derived_from: scalar, units: { m: 1 } }
node_types:
  Rod:
    properties:
      mass: { type: Mass, default: 1 g }
      length: { type: Length, default: 1 m }
      same: { type: Mass, default: { $get_property: [ SELF, length ] } }
      #                            ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: type-mismatch
      sum: { type: Mass, default: { $sum: [ $get_property: [ SELF, mass ], $get_property: [ SELF, length ] ] } }
      #                                                                    ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: type-mismatch
      area: { type: Length, default: { $product: [ $get_property: [ SELF, length ], $get_property: [ SELF, length ] ] } }
      #                                                                             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: type-mismatch
