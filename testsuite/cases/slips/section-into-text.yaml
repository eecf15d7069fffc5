# Moving `node_types` into the description would parse too, and would even lose the warning about `colour`.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
description: >-
  Kiosks.
node_types:
  Stall:
    derived_from: tosca.nodes.Root
    colour: red
    properties:
      city:
        type: string
        required: false
  Kiosk
# ^^^^^ error: yaml-syntax "needs a colon"
    derived_from: Stall
