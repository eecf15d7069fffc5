# Simple Profile 1.3, 3.6.26 and 3.6.27: a precondition has a target, and so has a step that does more than inline.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }
  workflows:
    renew:
      preconditions:
      - condition: [ state: [ equal: started ] ]
      # ^^^^^^^^^ error: missing-keyname
      - { target: vm, conditon: [ state: [ equal: started ] ] }
      #               ^^^^^^^^ error: unknown-keyname
      steps:
        up: { activities: [ inline: deploy, set_state: started ] }
       #^^ error: missing-keyname
