# A name may hold any character, and ids stay distinct.
expect: /nodes/*/id = ["a%2Fb[0]", "a%5B0%5D[0]", "café 1[0]"]
expect: /nodes/*/template = ["a/b", "a[0]", "café 1"]
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Box: {}
service_template:
  node_templates:
    a/b: { type: Box }
    "a[0]": { type: Box }
    café 1: { type: Box }
