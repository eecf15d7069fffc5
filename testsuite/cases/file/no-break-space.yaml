# Text that was copied from a web page.
-- main.yaml --
tosca_definitions_version: tosca_2_0
#                         ^ error: yaml-syntax "no-break space"
description: A shop
