# Tolerated in 1.x: each gives a warning with a fix, and the value that the author meant.
value: a.on = true
value: a.off = false
value: a.port = 80
value: a.label = "1.50"
value: a.word = "true"
value: a.twice = 2
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Box:
    properties:
      "on": { type: boolean, default: yes }
      #                               ^^^ warning: nonstandard-boolean
      "off": { type: boolean, default: no }
      #                                ^^ warning: nonstandard-boolean
      port: { type: integer, default: "80" }
      #                               ^^^^ warning: quoted-number
      label: { type: string, default: 1.50 }
      #                               ^^^^ warning: unquoted-string
      word: { type: string, default: true }
      #                              ^^^^ warning: unquoted-string
      mode: { type: integer, default: 0644 }
      #                               ^^^^ warning: leading-zero
      twice: { type: integer }
topology_template:
  node_templates:
    a:
      type: Box
      properties:
        twice: 1
        twice: 2
       #^^^^^ warning: duplicate-key
