# TOSCA 2.0, 6.2: the version is mandatory.
-- main.yaml --
description: no version
#< error: missing-version
