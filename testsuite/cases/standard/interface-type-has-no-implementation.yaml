# TOSCA 2.0, 11.1, 11.4 and 11.6: an interface type has no implementation, in any form.
-- fire.sh --
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Fire:
    operations:
      light: fire.sh
      #      ^^^^^^^ error: ineffective-keyname
      stoke: { description: Adds fuel. }
    notifications:
      cooled: { implementation: fire.sh }
      #                         ^^^^^^^ error: ineffective-keyname
