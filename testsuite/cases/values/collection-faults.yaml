# TOSCA 2.0, 9.1.3 to 9.3: each key, entry and field is checked, and is reported where it stands.
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Peer:
    properties:
      host: { type: string }
      weight: { type: integer, default: 1 }
node_types:
  Mesh:
    properties:
      ports:
        type: list
        entry_schema: { type: integer, validation: { $less_than: [ $value, 65536 ] } }
        default:
        - 80
        - http
        # ^^^^ error: type-mismatch
        - 70000
        # ^^^^^ error: validation-failed
      peers:
        type: map
        key_schema: { type: string, validation: { $matches: [ $value, "^[a-z]+$" ] } }
        entry_schema: Peer
        default:
          UP: { host: a }
         #^^ error: validation-failed
          lost: { weight: 2 }
          #     ^^^^^^^^^^^^^ error: missing-property
          odd: { host: a, wieght: 2 }
          #               ^^^^^^ error: unknown-property "weight"
