# What is legal and has no effect gets a warning, also under --strict.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports:
- { file: a.yaml, namespace_uri: "https://example.org/a" }
#                 ^^^^^^^^^^^^^ warning: ignored-keyname
- { file: b.yaml, namespace_uri: "https://example.org/b", namespace_prefix: b }
repositories:
  store:
 #^^^^^ warning: ignored-keyname "credential"
    url: https://example.org/
    credential: { user: baker, token: rye }
node_types:
  Oven:
    properties:
      program:
        type: string
        constraints: [ schema: "{}" ]
        #              ^^^^^^ warning: ignored-keyname
    artifacts:
      manual:
        type: tosca.artifacts.File
        file: https://example.org/manual
        artifact_version: "1"
        version: "2"
       #^^^^^^^ warning: ignored-keyname "beside `artifact_version`"
    interfaces:
      Standard:
        operations:
          create:
            implementation: { primary: heat, timeout: -1 }
            #                                         ^^ warning: ignored-keyname
-- a.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
-- b.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
