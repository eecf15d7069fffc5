# TOSCA 2.0, 9.1.2.2: a scalar has a number and a known unit, whose case matters.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Size:
    derived_from: scalar
    data_type: integer
    units: { B: 1, kB: 1000 }
node_types:
  Disk:
    properties:
      a: { type: Size, default: 4 GB }
      #                         ^^^^ error: unknown-unit
      b: { type: Size, default: 4 KB }
      #                         ^^^^ error: unknown-unit
      c: { type: Size, default: 4 }
      #                         ^ error: invalid-literal
      d: { type: Size, default: kB }
      #                         ^^ error: invalid-literal
      e: { type: Size, default: 2 kB, validation: { $less_than: [ $value, 1500 B ] } }
      #                         ^^^^ error: validation-failed
