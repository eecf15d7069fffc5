# A warning can be dropped or made an error. An error cannot be dropped.
options: --allow nonstandard-boolean --deny quoted-number --allow type-mismatch
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Box:
    properties:
      open: { type: boolean, default: yes }
      size: { type: integer, default: "3" }
      #                               ^^^ error: quoted-number
      mass: { type: integer, default: heavy }
      #                               ^^^^^ error: type-mismatch
