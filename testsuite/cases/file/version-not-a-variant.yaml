# Another number or word may mean another language.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ a.yaml, b.yaml, c.yaml, d.yaml ]
-- a.yaml --
tosca_definitions_version: tosca_simple_yaml_1_10
#                          ^^^^^^^^^^^^^^^^^^^^^^ error: unknown-version
-- b.yaml --
tosca_definitions_version: tosca_simple_yaml_1
#                          ^^^^^^^^^^^^^^^^^^^ error: unknown-version
-- c.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3_acme
#                          ^^^^^^^^^^^^^^^^^^^^^^^^^^ error: unknown-version
-- d.yaml --
tosca_definitions_version: tosca_simple_yaml_1_0_1
#                          ^^^^^^^^^^^^^^^^^^^^^^^ error: unknown-version
