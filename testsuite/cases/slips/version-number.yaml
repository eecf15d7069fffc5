# The nearest version has the same number.
-- main.yaml --
tosca_definitions_version: tosca_simple_yml_2_0
#                          ^^^^^^^^^^^^^^^^^^^^ error: unknown-version "did you mean `tosca_2_0`?"
