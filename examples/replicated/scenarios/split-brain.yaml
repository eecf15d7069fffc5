description: No sequence of outages, recoveries and delays gives two primaries. Run it with --explore.
template: ../service.yaml
steps:
- any:
    length: 5
    of:
    - send: { to: "db[0]", event: Health.probed, payload: { ok: false } }
    - send: { to: "db[0]", event: Health.probed, payload: { ok: true } }
    - send: { to: "db[1]", event: Health.probed, payload: { ok: false } }
    - send: { to: "db[1]", event: Health.probed, payload: { ok: true } }
    - wait: 20 s

# Whatever has happened, the database recovers once all its members answer.
- send: { to: db, event: Health.probed, payload: { ok: true } }
- wait: 1 m
- expect: $(nodes.failover.has_primary)
