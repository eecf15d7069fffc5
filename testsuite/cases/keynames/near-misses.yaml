# A near miss of a keyname is an error only where the real keyname would change the graph.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Oven:
    desription: It bakes.
   #^^^^^^^^^^ warning: unknown-keyname "description"
    metdata: { maker: Ada }
   #^^^^^^^ warning: unknown-keyname "metadata"
    verson: "1.2"
   #^^^^^^ warning: unknown-keyname
    properties:
      code:
        type: string
        metdata: { scarpia.sensitive: "true" }
       #^^^^^^^ error: unknown-keyname
      shelves:
        type: integer
        defalt: 2
       #^^^^^^ error: unknown-keyname
