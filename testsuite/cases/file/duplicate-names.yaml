# TOSCA 2.0, 6.8.4 and 6.9.1: a name is defined once.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Shop: {}
  Shop: {}
 #^^^^ error: duplicate-key
service_template:
  node_templates:
    shop: { type: Shop }
    shop: { type: Shop }
   #^^^^ error: duplicate-key
