# TOSCA 2.0, 6.1: the version must be the first key.
-- main.yaml --
description: early
tosca_definitions_version: tosca_2_0
#< error: version-not-first
