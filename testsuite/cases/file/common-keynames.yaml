# TOSCA 2.0, 5.3: metadata holds any YAML, and a description is text.
expect: /description = "A shop"
expect: /metadata = {"owner": "ops", "tags": ["a", "b"], "limits": {"max": 3}}
expect: /types/node/Shop/description = "Sells"
-- main.yaml --
tosca_definitions_version: tosca_2_0
description: A shop
metadata:
  owner: ops
  tags: [ a, b ]
  limits: { max: 3 }
node_types:
  Shop: { description: Sells, version: "1.2", metadata: { kind: web } }
