# Simple Profile 1.3, 3.6.7: an artifact that adds to none needs a file of its own.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute, artifacts: { disk: { deploy_path: /srv } } }
    #                                 ^^^^ error: missing-keyname
