# TOSCA 2.0, 7.1 and 12.2: an artifact that is defined again keeps nothing. One that is not is inherited whole.
expect: /nodes/vase[0]/artifacts/glaze/file = "gloss.txt"
absent: /nodes/vase[0]/artifacts/glaze/version
expect: /nodes/vase[0]/artifacts/slip/version = "2.0"
-- matt.txt --
-- gloss.txt --
-- main.yaml --
tosca_definitions_version: tosca_2_0
artifact_types:
  Recipe: {}
node_types:
  Pot:
    artifacts:
      glaze: { type: Recipe, file: matt.txt, artifact_version: "1.0" }
      slip: { type: Recipe, file: matt.txt, artifact_version: "2.0" }
  Vase:
    derived_from: Pot
    artifacts:
      glaze: { type: Recipe, file: gloss.txt }
service_template:
  node_templates:
    vase: { type: Vase }
