# TOSCA 2.0, 11.4 and 11.6: an interface type maps no output, since it has no attributes.
options: --strict
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Fire:
    operations:
      light: { outputs: { heat: { type: integer, mapping: [ SELF, heat ] } } }
      #                                                   ^^^^^^^^^^^^^^ error: ineffective-keyname
      stoke: { outputs: { heat: { type: integer } } }
    notifications:
      cooled: { outputs: { heat: { type: integer, mapping: [ SELF, heat ] } } }
      #                                                    ^^^^^^^^^^^^^^ error: ineffective-keyname
