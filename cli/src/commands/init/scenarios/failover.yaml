description: When the database moves, each web server gets its new address.
template: ../service.yaml
steps:
- send: { to: db, event: moved, payload: { address: 10.0.0.5 } }
- expect: $(nodes.web[0].db_url == "postgres://10.0.0.5")

- send: { to: db, event: moved, payload: { address: 10.0.0.6 } }
- expect: $(nodes.web[0].db_url == "postgres://10.0.0.6")
- expect: $(nodes.web[1].db_url == "postgres://10.0.0.6")
