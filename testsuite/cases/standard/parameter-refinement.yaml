# TOSCA 2.0, 9.8, 11.1, 11.2, 11.4 and 11.6: parameters are refined as properties are, and new ones may be added.
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Fire:
    inputs:
      fuel: { type: string, value: gas }
      hours: { type: integer, default: 1, validation: { $greater_than: [ $value, 0 ] } }
    operations:
      light:
        inputs: { steps: { type: list, entry_schema: integer, required: false } }
        outputs: { heat: { type: integer } }
    notifications:
      cooled: { outputs: { heat: { type: integer } } }
  Bake:
    derived_from: Fire
    inputs: { tray: { type: string, required: false } }
    operations: { turn: {}, light: { outputs: { smoke: { type: boolean } } } }
    notifications: { burnt: {} }
  Smoke:
    derived_from: Fire
    inputs:
      fuel: { type: string, value: wood }
     #^^^^ error: fixed-value
      hours: { type: integer, default: 0 }
      #                                ^ error: validation-failed
    operations:
      light:
        inputs: { steps: { type: list, entry_schema: string } }
        #                                            ^^^^^^ error: invalid-refinement
        outputs: { heat: { type: string } }
        #                        ^^^^^^ error: invalid-refinement
    notifications:
      cooled: { outputs: { heat: { type: string } } }
      #                                  ^^^^^^ error: invalid-refinement
node_types:
  Oven:
    interfaces:
      Fire: { type: Bake, inputs: { rack: { type: integer, default: 1 } }, notifications: { burnt: {} } }
  Kiln:
    interfaces:
      Fire:
        type: Fire
        inputs: { hours: { type: string, default: long } }
        #                        ^^^^^^ error: invalid-refinement
        notifications: { burnt: {} }
        #                ^^^^^ error: unknown-operation
