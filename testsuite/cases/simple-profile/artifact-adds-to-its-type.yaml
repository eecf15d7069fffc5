# Simple Profile 1.3, 3.8.3.2: a template's artifact adds to that of its type. A new file drops what described the old.
expect: /nodes/placed[0]/artifacts/disk/file = "base-image"
expect: /nodes/placed[0]/artifacts/disk/version = "2"
expect: /nodes/placed[0]/artifacts/disk/deploy_path = "/srv"
expect: /nodes/placed[0]/artifacts/disk/properties/*/value = ["arm", "debian"]
expect: /nodes/swapped[0]/artifacts/disk/file = "other-image"
expect: /nodes/swapped[0]/artifacts/disk/type = "Disk"
absent: /nodes/swapped[0]/artifacts/disk/version
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
artifact_types:
  Disk: { properties: { cpu: { type: string }, system: { type: string } } }
node_types:
  Machine:
    artifacts:
      disk: { type: Disk, file: base-image, artifact_version: "2", properties: { cpu: x86, system: debian } }
topology_template:
  node_templates:
    placed: { type: Machine, artifacts: { disk: { deploy_path: /srv, properties: { cpu: arm } } } }
    swapped: { type: Machine, artifacts: { disk: { file: other-image } } }
