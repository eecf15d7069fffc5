# A comment allows a warning on its line or the next. One that does nothing is reported, and text in a string is none.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
description: |
  # scarpia: allow no-such-code
node_types:
  Server:
    properties:
      same: { type: string, required: no } # scarpia: allow nonstandard-boolean
      # scarpia: allow nonstandard-boolean, nonstandard-type -- an old tool reads this
      above: { type: int, required: no }
      next: { type: string, required: no }
      # warning: nonstandard-boolean
      # scarpia: allow quoted-number
      # warning: unused-allow "no `quoted-number` warning"
      idle: { type: string }
      # scarpia: allow quoted-number, unused-allow
      meant: { type: string }
      slip: { type: integer, default: "1" } # scarpia: allow quoted-numbr
      # warning: quoted-number
      # warning: unused-allow "did you mean `quoted-number`?"
      bare: { type: string } # scarpia: allow
      # warning: unused-allow "allows nothing"
