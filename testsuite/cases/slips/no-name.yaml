# Under a new key `node_templates` these would pass, but only as a type of that name.
-- main.yaml --
tosca_definitions_version: tosca_2_0
artifact_types:
  mime_type: image/png
  #          ^^^^^^^^^ error: wrong-shape "needs an artifact type"
  file_ext: [ png ]
  #         ^^^^^^^ error: wrong-shape "needs an artifact type"
