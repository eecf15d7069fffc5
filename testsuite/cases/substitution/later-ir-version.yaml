# A composed IR has the version that its inner services need.
options: --catalog catalog
expect: /ir_version = "1.1"
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    bakery: { type: Bakery, directives: [ substitute ] }
-- types.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Bakery: {}
  Oven: {}
-- catalog/bakery.yaml --
tosca_definitions_version: tosca_2_0
imports: [ ../types.yaml ]
service_template:
  substitution_mappings: { node_type: Bakery }
  node_templates:
    oven: { type: Oven }
  workflows:
    bake:
      steps:
        heat: { target: oven, activities: [ set_state: hot ], description: It takes an hour. }
