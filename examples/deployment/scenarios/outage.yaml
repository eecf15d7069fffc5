description: The deployment becomes ready, fails five minutes later, and recovers.
template: ../service.yaml
steps:
- send: { to: shop, event: admitted, payload: { uid: 6f1c-22ab } }
- send: { to: shop, event: status_reported, payload: { ready_replicas: 3 } }
- send: { to: shop, event: Rollout.advanced, payload: { done: 3, total: 3 } }
- send: { to: shop, event: Health.probed, payload: { ok: true } }
- expect: $(outputs.available and nodes.front.has_endpoints)

- wait: 5 m
- together:
  - send: { to: shop, event: Health.probed, payload: { ok: false } }
  - send: { to: shop, event: status_reported, payload: { ready_replicas: 0 } }
  - send: { to: shop, event: container_restarted }
  - send: { to: shop, event: container_restarted }
- expect: $(not outputs.available and not nodes.front.has_endpoints)
- expect: $(nodes.shop.restarts == 2)
- expect: $(nodes.shop.interfaces.Rollout.phase == "complete")    # health is a state of its own

- wait: 40 s
- send: { to: shop, event: status_reported, payload: { ready_replicas: 3 } }
- send: { to: shop, event: Health.probed, payload: { ok: true } }
- expect: $(outputs.available and nodes.shop.uid == "6f1c-22ab")
