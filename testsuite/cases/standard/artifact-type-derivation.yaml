# TOSCA 2.0, 12.1 and 12.2: `mime_type` and `file_ext` may change freely, and properties only narrow.
# An artifact that is defined again needs its type again.
-- matt.txt --
-- main.yaml --
tosca_definitions_version: tosca_2_0
artifact_types:
  Recipe: { mime_type: text/plain, file_ext: [ txt ], properties: { coats: { type: integer, default: 1 } } }
  Chart: { derived_from: Recipe, mime_type: image/png, file_ext: [ png ], properties: { coats: { default: 2 } } }
  Note: { derived_from: Recipe, properties: { coats: { type: string, default: two } } }
  #                                                          ^^^^^^ error: invalid-refinement
node_types:
  Pot:
    artifacts:
      glaze: { type: Recipe, file: matt.txt }
  Vase:
    derived_from: Pot
    artifacts:
      glaze: { file: matt.txt }
     #^^^^^ error: missing-keyname
