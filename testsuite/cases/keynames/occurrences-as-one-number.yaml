# One integer for a range can only mean exactly that many, and a bound in quotes can only be its number.
expect: /types/node/Oven/requirements/supply/min = 2
expect: /types/node/Oven/requirements/supply/max = 2
expect: /types/node/Oven/requirements/flue/max = 3
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_0
node_types:
  Oven:
    requirements:
    - supply: { capability: Node, occurrences: 2 }
    #                                          ^ warning: nonstandard-shape
    - flue: { capability: Node, occurrences: [ 0, "3" ] }
    #                                             ^^^ warning: quoted-number
