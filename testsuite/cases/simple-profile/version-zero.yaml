# Simple Profile 1.3, 3.3.2.5: the version zero has no qualifier.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Tool:
    properties:
      a: { type: version, default: 0.0.0.beta }
      #                            ^^^^^^^^^^ warning: nonstandard-value
      b: { type: version, default: 0.0.0 }
      c: { type: version, default: 0.0.1.beta }
