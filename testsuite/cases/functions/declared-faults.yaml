# TOSCA 2.0, 10.4: a call must fit a signature, and its result must fit its place.
-- main.yaml --
tosca_definitions_version: tosca_2_0
functions:
  half:
    signatures:
    - { arguments: [ integer ], result: float }
  unsigned: { description: none }
 #^^^^^^^^ error: missing-keyname
  lost:
    signatures:
    - { result: Nothing }
    #           ^^^^^^^ error: unknown-type
node_types:
  Sums:
    properties:
      a: { type: float, default: { $half: [ 1, 2 ] } }
      #                          ^^^^^^^^^^^^^^^^^^^ error: invalid-call
      b: { type: float, default: { $half: [ one ] } }
      #                                     ^^^ error: type-mismatch
      c: { type: string, default: { $half: [ 1 ] } }
      #                           ^^^^^^^^^^^^^^^^ error: type-mismatch
