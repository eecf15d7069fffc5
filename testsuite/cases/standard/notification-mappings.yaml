# TOSCA 2.0, 9.10, 11.6 and 11.7: a notification's output is mapped once. An assignment may add an output.
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Fire:
    notifications:
      cooled: { outputs: { heat: { type: integer } } }
node_types:
  Kiln:
    attributes: { heat: { type: integer }, low: { type: integer }, note: { type: string } }
    interfaces:
      Fire: { type: Fire, notifications: { cooled: { outputs: { heat: [ SELF, heat ] } } } }
  Oven:
    derived_from: Kiln
    interfaces:
      Fire: { notifications: { cooled: { outputs: { heat: [ SELF, low ] } } } }
      #                                             ^^^^ error: fixed-value
service_template:
  node_templates:
    fine:
      type: Kiln
      interfaces: { Fire: { notifications: { cooled: { outputs: { remark: [ SELF, note ] } } } } }
    again:
      type: Kiln
      interfaces: { Fire: { notifications: { cooled: { outputs: { heat: [ SELF, low ] } } } } }
      #                                                           ^^^^ error: fixed-value
