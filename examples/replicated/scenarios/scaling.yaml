description: The app tier grows under load and shrinks after it, and the pool has only the members that answer.
template: ../service.yaml
deploy: true
steps:
- send: { to: app, event: Health.probed, payload: { ok: true } }
- send: { to: app, event: measured, payload: { load: 0.9 } }
- wait: 10 m
- expect_calls: { node: app, operation: Lifecycle.create, count: 2 }
- expect: $(nodes.pool.members == ["app-0.internal", "app-1.internal"])    # the new ones have not answered yet

- send: { to: app, event: Health.probed, payload: { ok: true } }
- send: { to: "app[1]", event: Health.probed, payload: { ok: false } }
- expect: $(nodes.pool.members == ["app-0.internal", "app-2.internal", "app-3.internal"])

- update: {}
- expect_plan: {}                            # scaling is no drift

- send: { to: app, event: measured, payload: { load: 0.1 } }
- wait: 1 h
- expect_calls: { node: app, operation: Lifecycle.delete, count: 2 }
- expect: $(nodes.pool.members == ["app-0.internal"])
