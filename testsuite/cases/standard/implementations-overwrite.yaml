# TOSCA 2.0, 11.4 to 11.8: a new implementation replaces the whole of the old one, with its dependencies.
expect: /nodes/oven[0]/interfaces/Fire/operations/light/implementation/primary/file = "oven.sh"
absent: /nodes/oven[0]/interfaces/Fire/operations/light/implementation/dependencies
expect: /nodes/oven[0]/interfaces/Fire/notifications/cooled/implementation/primary/file = "oven.sh"
expect: /nodes/own[0]/interfaces/Fire/notifications/cooled/implementation/primary/file = "own.sh"
expect: /nodes/own[0]/interfaces/Fire/operations/light/implementation/primary/file = "kiln.sh"
-- kiln.sh --
-- tools.sh --
-- oven.sh --
-- own.sh --
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Fire: { operations: { light: {} }, notifications: { cooled: {} } }
node_types:
  Kiln:
    interfaces:
      Fire:
        type: Fire
        operations: { light: { implementation: { primary: kiln.sh, dependencies: [ tools.sh ] } } }
        notifications: { cooled: kiln.sh }
  Oven:
    derived_from: Kiln
    interfaces:
      Fire: { operations: { light: oven.sh }, notifications: { cooled: oven.sh } }
service_template:
  node_templates:
    oven: { type: Oven }
    own:
      type: Kiln
      interfaces: { Fire: { operations: { light: { inputs: { hours: 1 } } }, notifications: { cooled: own.sh } } }
