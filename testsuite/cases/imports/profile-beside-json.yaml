# In JSON and flow style too, only a top-level `profile` makes a file a profile.
expect: /nodes/*/id = ["a[0]", "b[0]"]
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- profile: org.oasis-open.simple:2.0
- profile: shop:1.0
service_template:
  node_templates:
    a: { type: Compute }
    b: { type: Till }
-- a-user.yaml --
{ "tosca_definitions_version": "tosca_2_0", "description": "\", \"profile\": \"shop:1.0",
  "imports": [ { "profile": "org.oasis-open.simple:2.0" }, { "profile": "shop:1.0" } ] }
-- shop.yaml --
--- { tosca_definitions_version: tosca_2_0, description: it's a shop, # not { this
  metadata: { profile: 'other '' }' }, profile: "shop:1.0", node_types: { Till: {} } }
