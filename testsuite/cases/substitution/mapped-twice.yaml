# A capability has one provider, and a value can be tied only to a node that exists.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    a: { type: SoftwareComponent }
    b: { type: SoftwareComponent }
  substitution_mappings:
    node_type: tosca.nodes.Root
    capabilities:
    - feature: [ a, feature ]
    - feature: [ b, feature ]
     #^^^^^^^ warning: nonstandard-mapping "mapped twice"
    attributes:
      state: [ a, dependency, state ]
      #      ^^^^^^^^^^^^^^^^^^^^^^^^ warning: nonstandard-mapping "no such node or relationship"
