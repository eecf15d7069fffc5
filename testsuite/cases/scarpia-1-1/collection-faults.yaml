# Comprehensions and the functions on collections are fully typed.
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  It:
    attributes:
      name: { type: string }
      ports: { type: map, entry_schema: integer }
service_template:
  node_templates:
    n: { type: It, count: 2 }
  outputs:
    member:
      value: $([it.nmae for it in nodes.n[*]])
      # error: unknown-attribute "name"
    unbound:
      value: $([its.name for it in nodes.n[*]])
      # error: invalid-path "it"
    condition:
      value: $([it for it in nodes.n[*] if it.name])
      # error: type-mismatch
    over_a_map:
      value: $([x for x in nodes.n[0].ports])
      # error: type-mismatch "keys"
    over_one:
      value: $([x for x in nodes.n[0]])
      # error: type-mismatch
    reserved:
      value: $([self for self in [1]])
      # error: invalid-path
    entries:
      type: list
      entry_schema: integer
      value: $([it.name for it in nodes.n[*]])
      # error: type-mismatch
    mean:
      value: $(avg(nodes.n[*].name))
      # error: type-mismatch
    total:
      value: $(sum(nodes.n[*].name))
      # error: type-mismatch
    truth:
      value: $(any(nodes.n[*].name))
      # error: type-mismatch
    merged:
      value: '$(merge(nodes.n[0].ports, {a: "b"}))'
      # error: type-mismatch
