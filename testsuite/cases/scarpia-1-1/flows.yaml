# Mutability, secrecy and reads follow values through collections. An aggregate inside a comprehension is computed once.
expect: /nodes/a[0]/properties/masked/sensitive = true
expect: /nodes/a[0]/properties/tops/mutability = "mutable"
expect: /nodes/a[0]/properties/tops/expr/args/0/args/0 = {"literal": "#1"}
expect: /nodes/a[0]/attributes/seen/sensitive = true
expect: /nodes/a[0]/handlers/note/reads = [{"entity": "n[0]", "attribute": "load"}, {"entity": "n[1]", "attribute": "load"}]
expect: /nodes/a[0]/handlers/note/action/0/set/0/key = {"input": "token"}
expect: /nodes/a[0]/handlers/note/action/1/set/0/key = {"literal": "old"}
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  It:
    attributes:
      load: { type: float }
  Watcher:
    properties:
      masked: { type: list, entry_schema: string }
      tops: { type: list, entry_schema: string }
    attributes:
      seen: { type: map, entry_schema: float }
service_template:
  inputs:
    token: { type: string, sensitive: true }
  node_templates:
    n: { type: It, count: 2 }
    a:
      type: Watcher
      properties:
        masked: $([x for x in ["a", "b"] if x != inputs.token])
        tops: $([it for it in nodes.n[*] if it.load == max(nodes.n[*].load)])
      handlers:
        note:
          event: created
          action:
          - set:
              seen[inputs.token]: $(max(nodes.n[*].load))
          - set: { seen.old: null }
