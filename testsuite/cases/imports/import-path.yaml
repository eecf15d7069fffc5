# Import paths are tried in order, after the importing file's folder. One may be the package's own root.
options: --strict --import-path first --import-path second --import-path .
expect: /manifest/sources/*/path = ["main.yaml", "near.yaml", "first/both.yaml", "second/only.yaml", "deep/inner.yaml", "deep/base.yaml"]
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ near.yaml, both.yaml, only.yaml, deep/inner.yaml ]
-- near.yaml --
tosca_definitions_version: tosca_2_0
-- deep/inner.yaml --
tosca_definitions_version: tosca_2_0
imports: [ deep/base.yaml ]
-- deep/base.yaml --
tosca_definitions_version: tosca_2_0
-- first/near.yaml --
tosca_definitions_version: tosca_2_0
-- first/both.yaml --
tosca_definitions_version: tosca_2_0
-- second/both.yaml --
tosca_definitions_version: tosca_2_0
-- second/only.yaml --
tosca_definitions_version: tosca_2_0
