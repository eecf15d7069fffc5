description: Neither a new setting nor a database that moves makes a unit fetch its model.
template: ../service.yaml
steps:
- update: { inputs: { log_level: debug } }
- expect_calls: { operation: Lifecycle.configure, count: 200 }
- expect_calls: { operation: Resources.load_model, count: 0 }

- send: { to: postgresql, event: moved, payload: { address: 10.0.0.7 } }
- expect_calls: { operation: Lifecycle.configure, count: 200 }
- expect_calls: { operation: Resources.load_model, count: 0 }
- expect: $(nodes.inference[199].db_url == "postgres://10.0.0.7")
