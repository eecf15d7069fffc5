# Operators, their order, scalars, unset values, and a mix with `$function` calls.
output: order = 7
output: quotient = 3.5
output: hyphen = 3
output: choice = "many"
output: member = true
output: key = "shop"
output: all = [80, 80]
output: mixed = "n=2"
output: large = true
output: unset = true
output: undecided = false
-- main.yaml --
tosca_definitions_version: scarpia_1_0
imports:
- profile: org.oasis-open.simple:2.0
node_types:
  Server:
    properties:
      port: { type: integer, default: 80 }
      max-load: { type: integer, default: 4 }
      memory: { type: Scalar.Size, default: 8 GiB }
      labels: { type: map, entry_schema: string, default: { app.kubernetes.io/name: shop } }
      note: { type: string, required: false }
service_template:
  node_templates:
    server: { type: Server, count: 2 }
  outputs:
    order: { type: integer, value: $(1 + 2 * 3) }
    quotient: { type: float, value: $(7 / 2) }
    hyphen: { type: integer, value: "$(nodes.server[0].max-load - 1)" }
    choice: { type: string, value: '$(if length(nodes.server[*].port) > 1 then "many" else "one")' }
    member: { type: boolean, value: "$(not 3 in [1, 2])" }
    key: { type: string, value: '$(nodes.server[1].labels["app.kubernetes.io/name"])' }
    all: { type: list, entry_schema: integer, value: "$(nodes.server[*].port)" }
    mixed: { type: string, value: { $concat: [ n=, $(1 + 1) ] } }
    large: { type: boolean, value: "$(nodes.server[0].memory > 4 GiB)" }
    unset: { type: boolean, value: '$(nodes.server[0].note + "x" == null)' }
    undecided: { type: boolean, value: '$(nodes.server[0].note > "a" and false)' }
