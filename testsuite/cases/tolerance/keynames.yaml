# In 1.x an unknown keyname is tolerated, but a near miss of a real one is an error.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Box:
    icon: box.png
   #^^^^ warning: unknown-keyname
    derived_form: tosca.nodes.Root
   #^^^^^^^^^^^^ error: unknown-keyname "derived_from"
