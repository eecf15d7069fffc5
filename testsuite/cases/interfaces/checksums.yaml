# Simple Profile 1.3, 3.6.7: a checksum is compared with a local file, whose own digest is in the IR.
expect: /nodes/vm[0]/artifacts/wrong/digest = "sha256:87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7"
-- a.bin --
a
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm:
      type: Compute
      artifacts:
        right:
          type: tosca.artifacts.File
          file: a.bin
          checksum: "87428FC522803D31065E7BCE3CF03FE475096631E5E07BBD7A0FDE60C4CF25C7"
          checksum_algorithm: SHA-256
        short:
          type: tosca.artifacts.File
          file: a.bin
          checksum: "7c297c1793fdad2ac52a68bdd6b8fde3eb59b99c3f8c44710fde5fd7"
          checksum_algorithm: sha224
        long:
          type: tosca.artifacts.File
          file: a.bin
          checksum: "162b0b32f02482d5aca0a7c93dd03ceac3acd7e410a5f18f3fb990fc958ae0df6f32233b91831eaf99ca581a8c4ddf9c8ba315ac482db6d4ea01cc7884a635be"
          checksum_algorithm: SHA-512
        cut:
          type: tosca.artifacts.File
          file: a.bin
          checksum: "32953806ce2fba7d0ab293a27d94e18342f1a687418279dc3804780ed566cb51"
          checksum_algorithm: SHA-512/256
        unnamed:
          type: tosca.artifacts.File
          file: a.bin
          checksum: "927b2f0395e4ce326f4ab759c75aa5fc399f7d6c3037b2deb4095279ca7ced3ca70f68f3574148680fc52d6c15bc8914"
        prefixed:
          type: tosca.artifacts.File
          file: a.bin
          checksum: "sha256:87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7"
        wrong:
          type: tosca.artifacts.File
          file: a.bin
          checksum: "3e23e8160039594a33894f6564e1b1348bbd7a0088d42c4acb73eeaed59c009d"
          # warning: checksum-mismatch "87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7"
          checksum_algorithm: SHA-256
        wrong_unnamed:
          type: tosca.artifacts.File
          file: a.bin
          checksum: "5267768822ee624d48fce15ec5ca79cbd602cb7f4c2157a516556991f22ef8c7b5ef7b18d1ff41c59370efb0858651d44a936c11b7b144c48fe04df3c6a3e8da"
          # warning: checksum-mismatch "SHA-512"
        old:
          type: tosca.artifacts.File
          file: a.bin
          checksum: "60b725f10c9c85c70d97880dfe8191b3"
          # warning: ignored-keyname "MD5"
          checksum_algorithm: MD5
