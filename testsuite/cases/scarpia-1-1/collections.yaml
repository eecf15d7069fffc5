# Comprehensions, aggregates and maps fold where all is known.
output: squares = [4, 9]
output: nested = [[], [1], [1, 2]]
output: least = 1
output: mean = 2.0
output: sorted = "b"
output: merged = {"a": 1, "b": 3, "c": 4}
output: fewer = ["b"]
output: by_name = [{"a": 1}, {"b": 2}]
output: fallback = 7
output: above = ["n[2]"]
output: others = ["n[0]", "n[2]"]
output: length = {"value": 90000, "unit": "ms"}
output: record = {"host": "a", "port": 80}
expect: /ir_version = "1.0"
-- main.yaml --
tosca_definitions_version: scarpia_1_1
data_types:
  Address:
    properties:
      host: { type: string }
      port: { type: integer, default: 80 }
node_types:
  It:
    properties:
      rank: { type: integer, default: $(node_index()) }
      peers:
        type: list
        entry_schema: string
        default: $([peer for peer in nodes.n[*] if peer != self])
service_template:
  inputs:
    numbers: { type: list, entry_schema: integer, default: [ 1, 2, 3 ] }
    ports: { type: map, entry_schema: integer, default: { a: 1, b: 2 } }
  node_templates:
    n: { type: It, count: 3 }
  outputs:
    squares: { value: '$([x * x for x in inputs.numbers if x > 1])' }
    nested: { value: '$([[y for y in inputs.numbers if y < x] for x in inputs.numbers])' }
    least: { value: '$(min(inputs.numbers))' }
    mean: { value: '$(avg(inputs.numbers))' }
    sorted: { value: '$(sort(["c", "a", "b"])[1])' }
    merged: { value: '$(merge(inputs.ports, {b: 3, "c": 4}))' }
    fewer: { value: '$(keys(without(inputs.ports, "a")))' }
    by_name: { value: '$([{key: inputs.ports[key]} for key in keys(inputs.ports)])' }
    fallback: { value: '$(coalesce(inputs.ports["z"], 7))' }
    above: { value: '$([it for it in nodes.n[*] if it.rank > avg(nodes.n[*].rank)])' }
    others: { value: '$(nodes.n[1].peers)' }
    length: { value: '$(sum([1 m, 30 s]))' }
    record: { type: Address, value: '$({host: "a"})' }
