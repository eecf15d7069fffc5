# A file that is not YAML gives one error.
-- main.yaml --
tosca_definitions_version: tosca_2_0
description: a: b
#            ^^^^ error: yaml-syntax "needs quotes"
