# Tolerated in 1.x: requirements, policies and constraints as a map.
targets: app.host = vm
expect: /policies/*/id = ["policy:near"]
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    size:
      type: integer
      constraints:
        greater_than: 0
       #^^^^^^^^^^^^^^^ warning: nonstandard-shape
  node_templates:
    vm: { type: Compute }
    app:
      type: SoftwareComponent
      requirements:
     #^^^^^^^^^^^^ warning: nonstandard-shape
        host: vm
  policies:
 #^^^^^^^^ warning: nonstandard-shape
    near: { type: tosca.policies.Placement }
