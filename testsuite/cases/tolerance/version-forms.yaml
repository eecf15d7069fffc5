# Tolerated in 1.x: a version string with a third number, which is not the first key.
-- main.yaml --
description: early
tosca_definitions_version: tosca_simple_yaml_1_1_0
#< warning: version-not-first
#                          ^^^^^^^^^^^^^^^^^^^^^^^ warning: nonstandard-version
