description: A new image is rolled out in place. A new selector makes a new deployment.
template: ../service.yaml
steps:
- send: { to: shop, event: admitted, payload: { uid: 6f1c-22ab } }
- update: { inputs: { image: "shop:1.5.0" } }
- expect: $(nodes.shop.interfaces.Rollout.phase == "progressing" and nodes.shop.uid == "6f1c-22ab")
- send: { to: shop, event: Rollout.advanced, payload: { done: 3, total: 3 } }
- send: { to: shop, event: Rollout.timed_out }
- expect: $(nodes.shop.interfaces.Rollout.phase == "complete")

- update: { inputs: { app: store } }
- expect: $(nodes.shop.uid == null and nodes.shop.interfaces.Rollout.phase == "pending")
- send: { to: shop, event: admitted, payload: { uid: 90d4-7e01 } }
- expect: $(nodes.shop.uid == "90d4-7e01")
