# `token` cuts at each character. A separator that is written twice shows that a whole string was meant.
output: whole = ""
output: each = "c"
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    server: { type: tosca.nodes.Compute }
  outputs:
    whole:
      value: { token: [ "a::b", "::", 1 ] }
      # warning: repeated-separator
    each:
      value: { token: [ "a:b;c", ":;", 2 ] }
