# TOSCA 2.0, 10.1: `$$` is a literal `$` at the start of a key or a value, and only there.
output: texts = ["$name", "$$item", "a$$b"]
output: keys = {"$concat": "a"}
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Any: {}
service_template:
  node_templates:
    any: { type: Any }
  outputs:
    texts: { value: [ $$name, $$$item, a$$b ] }
    keys: { value: { $$concat: a } }
