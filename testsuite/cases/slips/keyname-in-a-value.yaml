# A slip in the only line of an input leaves a valid file, in which that line is the input's value.
-- main.yaml --
tosca_definitions_version: tosca_2_0
service_template:
  inputs:
    city:
      type:string
     #^^^^ warning: ignored-keyname "the value of `city`"
    seats:
      type integer
     #^^^^ warning: ignored-keyname "the value of `seats`"
    hint: type something
    quoted:
      "type:string"
    sentence:
      typed by hand
  node_templates: {}
