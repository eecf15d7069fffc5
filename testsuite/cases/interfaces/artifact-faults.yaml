# TOSCA 2.0, 12.2: an artifact has a known type and repository, and a checksum names its algorithm.
-- a.bin --
-- main.yaml --
tosca_definitions_version: tosca_2_0
artifact_types:
  Image: {}
node_types:
  Machine:
    artifacts:
      untyped: { type: Imgae, file: a.bin }
      #                ^^^^^ error: unknown-type
      homeless: { type: Image, file: a.bin, repository: store }
      #                                                 ^^^^^ error: unknown-repository
      unsure: { type: Image, file: a.bin, checksum: ab }
      #                                   ^^^^^^^^ error: missing-keyname
