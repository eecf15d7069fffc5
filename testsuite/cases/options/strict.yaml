# `--strict` makes errors of tolerated forms, and not of other warnings.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    debug: { type: boolean, default: yes }
    #                                ^^^ error: nonstandard-boolean
  node_templates:
    vm:
      type: Compute
      artifacts:
        image: { type: tosca.artifacts.File, file: absent.img }
        #                                          ^^^^^^^^^^ warning: missing-file
