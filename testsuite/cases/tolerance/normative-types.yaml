# Tolerated in 1.x: a normative type defined again, which wins; a name of another version; a non-normative type.
value: balancer.own = 1
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  tosca.nodes.LoadBalancer:
 #^^^^^^^^^^^^^^^^^^^^^^^^ warning: redefined-normative-type
    properties:
      own: { type: integer, default: 1 }
  Disk: { derived_from: tosca.nodes.BlockStorage }
  #                     ^^^^^^^^^^^^^^^^^^^^^^^^ warning: nonstandard-type
  Blog: { derived_from: tosca.nodes.WebApplication.WordPress }
  #                     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: nonstandard-type
topology_template:
  node_templates:
    balancer: { type: tosca.nodes.LoadBalancer }
