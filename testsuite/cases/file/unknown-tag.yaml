# TOSCA defines no YAML tags of its own.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
description: !include notes.txt
#                     ^^^^^^^^^ warning: unknown-tag
