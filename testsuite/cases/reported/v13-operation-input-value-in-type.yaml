# Operation inputs in a node type are parameter definitions, which may carry a value expression (1.3 3.6.14, 3.6.17.1).
-- tune.sh --
#!/bin/sh
exit 0
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Bell:
    derived_from: tosca.nodes.Root
    properties:
      strokes:
        type: integer
    interfaces:
      Standard:
        type: tosca.interfaces.node.lifecycle.Standard
        operations:
          configure:
            implementation: tune.sh
            inputs:
              how_many:
                type: integer
                value: { get_property: [ SELF, strokes ] }
topology_template:
  node_templates:
    bell:
      type: Bell
      properties:
        strokes: 12
