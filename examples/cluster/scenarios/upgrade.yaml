description: An upgrade stops once two workers cannot be drained, and a second attempt finishes it.
template: ../service.yaml
operations:
- { node: "worker[1]", operation: Maintenance.drain, fail: true }
- { node: "worker[4]", operation: Maintenance.drain, fail: true }
steps:
- update: { inputs: { kubernetes_version: 1.32.0 } }
- expect_calls: { node: control_plane, operation: Maintenance.upgrade, count: 3 }
- expect_calls: { node: worker, operation: Maintenance.upgrade, count: 4 }
- expect_calls: { node: etcd, operation: Maintenance.upgrade, count: 0 }
- expect: $(nodes.worker[5].version == "1.32.0" and nodes.worker[6].version == "1.31.2")

- operations:
  - { operation: Maintenance.drain }
- update: {}
- expect_calls: { operation: Maintenance.upgrade, count: 8 }
- expect: $(nodes.worker[11].version == "1.32.0")
