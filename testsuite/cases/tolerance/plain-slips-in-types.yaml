# Tolerated in 1.x: definitions whose meaning is plain.
value: loom.width = 90
value: loom.pattern = {"rows": [1, 2]}
value: loom.yarn = "silk"
value: loom.frame = {"beams": 2}
value: loom.notes = [1, "two"]
absent: /nodes/loom[0]/properties/speed/value
expect: /nodes/loom[0]/capabilities/stand/properties/beams/value = 4
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_1
data_types:
  Frame:
    derived_from: tosca.nodes.Root
    #             ^^^^^^^^^^^^^^^^ warning: nonstandard-definition
    properties:
      beams: { type: integer }
node_types:
  Machine:
    properties:
      owner: { type: string }
  Loom:
    derived_from: Machine
    properties:
      owner: { type: string, required: false }
      #                                ^^^^^ warning: nonstandard-definition
      width: { type: int }
      #              ^^^ warning: nonstandard-type
      pattern: { type: json }
      #                ^^^^ warning: nonstandard-type
      yarn: { type: string, value: wool }
      #                     ^^^^^ warning: nonstandard-definition
      speed: { type: integer, required: false, default: {} }
      #                                                 ^^ warning: nonstandard-value
      frame: { type: Frame }
      notes: { description: Anything. }
     #^^^^^ warning: nonstandard-definition
    capabilities:
      stand: { type: Frame }
      #              ^^^^^ warning: nonstandard-definition
topology_template:
  node_templates:
    loom:
      type: Loom
      properties: { width: 90, pattern: { rows: [ 1, 2 ] }, yarn: silk, frame: { beams: 2 }, notes: [ 1, two ] }
      capabilities: { stand: { properties: { beams: 4 } } }
