# An import of an import that leads nowhere is a warning of its own while the service lacks no name.
-- types.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ gone.yaml ]
#          ^^^^^^^^^ warning: import-not-found
node_types:
  Boat: {}
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ types.yaml ]
topology_template:
  node_templates:
    boat: { type: Boat }
