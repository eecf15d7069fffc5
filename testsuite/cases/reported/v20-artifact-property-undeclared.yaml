# A property assigned on an artifact must be defined by its artifact type (2.0 9.4, 12.2).
-- tune.txt --
do re mi
-- main.yaml --
tosca_definitions_version: tosca_2_0
artifact_types:
  Score:
    properties:
      tempo:
        type: integer
node_types:
  Organ: {}
service_template:
  node_templates:
    organ:
      type: Organ
      artifacts:
        tune:
          type: Score
          file: tune.txt
          properties:
            tempo: 96
            mood: calm
           #^^^^ error: unknown-property
