# TOSCA 2.0, 9.1.2.2: a scalar type has one canonical unit and a numeric `data_type`, which its children keep.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  NoUnits: { derived_from: scalar }
 #^^^^^^^ error: missing-keyname
  NoBase: { derived_from: scalar, units: { km: 1000 } }
 #^^^^^^ error: invalid-definition
  TwoBases: { derived_from: scalar, units: { m: 1, metre: 1 } }
 #^^^^^^^^ error: missing-keyname
  Textual: { derived_from: scalar, data_type: string, units: { m: 1 } }
  #                                           ^^^^^^ error: invalid-definition
  Stray: { derived_from: scalar, units: { m: 1 }, canonical_unit: yard }
  #                                                               ^^^^ error: unknown-unit
  NoScalar: { derived_from: integer, units: { m: 1 } }
  #                                  ^^^^^ error: misplaced-keyname
  Length: { derived_from: scalar, units: { m: 1, metre: 1 }, canonical_unit: m }
  Retyped: { derived_from: Length, data_type: integer }
  #                                           ^^^^^^^ error: invalid-refinement
  Rebased: { derived_from: Length, canonical_unit: metre }
  #                                                ^^^^^ error: invalid-refinement
