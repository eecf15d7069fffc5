tosca_definitions_version: tosca_simple_yaml_1_3
description: Woven operations, outputs, and one machine for each Compute node.

node_types:
  Program:
    derived_from: tosca.nodes.SoftwareComponent
    interfaces:
      Standard:
        inputs:
          log: { type: string, value: { get_input: log } }
        operations:
          create: note.sh
          configure: note.sh
          start: note.sh
          stop: note.sh
          delete: note.sh

relationship_types:
  Uses:
    derived_from: tosca.relationships.DependsOn
    interfaces:
      Configure:
        inputs:
          log: { type: string, value: { get_input: log } }
        operations:
          pre_configure_source: note.sh
          pre_configure_target: note.sh
          post_configure_source: note.sh
          post_configure_target: note.sh
          add_target: note.sh
          add_source: note.sh
          remove_target: note.sh

topology_template:
  inputs:
    log: { type: string }
  node_templates:
    back: { type: Compute }
    front: { type: Compute }
    db:
      type: Program
      requirements:
      - host: back
      artifacts:
        seed: { type: tosca.artifacts.File, file: note.sh, deploy_path: deployed/seed }
    app:
      type: Program
      requirements:
      - host: front
      - dependency: { node: db, relationship: Uses }
      interfaces:
        Standard:
          operations:
            configure:
              inputs:
                a: { get_operation_output: [ db, Standard, create, made ] }
                b: { get_attribute: [ back, private_address ] }
            start:
              implementation: note.yml
              inputs:
                a: [ "{{ 1 + 1 }}", "5", 5, "é😀" ]
