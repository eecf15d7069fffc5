# A plain variant of a standard version string is read as that version.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ a.yaml, b.yaml, c.yaml, d.yaml, e.yaml ]
-- a.yaml --
tosca_definitions_version: tosca_simple_yaml_1_0_0_wd03
#                          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: nonstandard-version "`tosca_simple_yaml_1_0`"
-- b.yaml --
tosca_definitions_version: TOSCA-Simple-YAML-1.2
#                          ^^^^^^^^^^^^^^^^^^^^^ warning: nonstandard-version "`tosca_simple_yaml_1_2`"
-- c.yaml --
tosca_definitions_version: tosca_simple_profile_yaml_v1_3_csd01
#                          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: nonstandard-version "`tosca_simple_yaml_1_3`"
-- d.yaml --
tosca_definitions_version: https://docs.oasis-open.org/tosca/ns/simple/yaml/1.1/
#                          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: nonstandard-version "`tosca_simple_yaml_1_1`"
-- e.yaml --
tosca_definitions_version: tosca_simple_yaml_2_0
#                          ^^^^^^^^^^^^^^^^^^^^^ warning: nonstandard-version "`tosca_2_0`"
