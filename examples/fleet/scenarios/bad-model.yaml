description: A new model fails to load on three units, so the rollout stops after its third batch.
template: ../service.yaml
operations:
- { node: "inference[7]", operation: Resources.load_model, fail: true }
- { node: "inference[31]", operation: Resources.load_model, fail: true }
- { node: "inference[44]", operation: Resources.load_model, fail: true }
steps:
- update: { template: ../next-model.yaml }
- expect_calls: { operation: Resources.load_model, count: 60 }
- expect_calls: { operation: Resources.install_runtime, count: 0 }
- expect: $(nodes.inference[44].workload_status == "blocked")
- expect: $(nodes.inference[59].loaded_model == nodes.inference[59].artifacts.model.digest)
- expect: $(nodes.inference[60].loaded_model == null and nodes.inference[60].workload_status == "active")
