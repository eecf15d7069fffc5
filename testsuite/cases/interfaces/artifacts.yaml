# TOSCA 2.0, 12.1, 12.2 and 10.2.1.4: a local file gets a digest, and a remote one keeps its checksum.
expect: /nodes/a[0]/artifacts/image/digest = "sha256:87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7"
expect: /nodes/a[0]/artifacts/image/properties/format/value = "raw"
expect: /nodes/a[0]/artifacts/remote/version = "2.1"
expect: /nodes/a[0]/artifacts/remote/repository = "store"
expect: /outputs/path/expr/args = [{"ref": {"entity": "a[0]", "artifact": "image"}}, {"literal": "file"}]
-- files/image.bin --
a
-- main.yaml --
tosca_definitions_version: tosca_2_0
repositories:
  store: https://example.org/images
artifact_types:
  Image:
    properties: { format: { type: string, default: raw } }
node_types:
  Machine:
    artifacts:
      image: { type: Image, file: files/image.bin }
service_template:
  node_templates:
    a:
      type: Machine
      artifacts:
        remote:
          { type: Image, file: b.bin, repository: store, artifact_version: "2.1", checksum: ab, checksum_algorithm: MD5 }
  outputs:
    path: { value: { $get_artifact: [ a, image ] } }
