description: The replica with the least lag takes over from a primary that is down, and the old primary rejoins.
template: ../service.yaml
steps:
- send: { to: "db[1]", event: measured, payload: { lag: 4 s } }
- send: { to: "db[2]", event: measured, payload: { lag: 200 ms } }

- send: { to: "db[0]", event: Health.probed, payload: { ok: false } }
- wait: 15 s                                 # a short outage changes nothing
- send: { to: "db[0]", event: Health.probed, payload: { ok: true } }
- wait: 1 m
- expect: $(nodes.db[*].role == ["primary", "replica", "replica"])

- send: { to: "db[0]", event: Health.probed, payload: { ok: false } }
- wait: 30 s
- expect: $(nodes.db[*].role == ["fenced", "replica", "primary"])
- expect_calls: { node: app, operation: Lifecycle.configure, count: 2 }

- send: { to: "db[0]", event: Health.probed, payload: { ok: true } }
- expect: $(nodes.db[0].role == "replica")
