# Tolerated in 1.x: a topology with no node templates.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
#< warning: empty-section
  inputs:
    size: { type: integer }
