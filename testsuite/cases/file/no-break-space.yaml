# Text that was copied from a web page.
-- main.yaml --
tosca_definitions_version: tosca_2_0
description: A shop
#           ^ error: yaml-syntax "no-break space"
