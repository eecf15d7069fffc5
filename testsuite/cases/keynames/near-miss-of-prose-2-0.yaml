# TOSCA 2.0 too: a slip in prose leaves one right graph.
expect: /nodes/*/id = ["oven[0]"]
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Oven:
    desription: It bakes.
   #^^^^^^^^^^ warning: unknown-keyname
service_template:
  node_templates:
    oven: { type: Oven }
