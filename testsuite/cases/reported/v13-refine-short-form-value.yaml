# A property refinement uses parameter grammar, so it may omit the type, change the default or give a fixed value in one
# line (1.3 3.6.10.6).
value: kiln.fuel = "gas"
value: kiln.shelves = 5
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Kiln:
    derived_from: tosca.nodes.Root
    properties:
      fuel:
        type: string
      shelves:
        type: integer
        default: 2
  GasKiln:
    derived_from: Kiln
    properties:
      fuel: gas
      shelves:
        default: 5
topology_template:
  node_templates:
    kiln:
      type: GasKiln
