# A step waits for those that name it.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }
  workflows:
    spin:
      steps:
        again: { target: vm, activities: [ set_state: started ], on_success: [ again ] }
        #                                                                      ^^^^^ warning: workflow-cycle "never start"
