description: Another engine would need new databases, so the plan is refused.
template: ../service.yaml
steps:
- update: { inputs: { engine: postgres-18 } }
- expect_fault: protected-node
