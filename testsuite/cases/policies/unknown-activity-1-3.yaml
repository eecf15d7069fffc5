# Simple Profile 1.3, 3.6.22 and 3.6.23: a trigger has an action, of the four kinds of activity.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }
  policies:
  - watch:
      type: tosca.policies.Root
      targets: [ vm ]
      triggers:
        busy: { event: lag, action: [ grow ] }
        #                             ^^^^ warning: nonstandard-definition
        calm: { event: lull }
       #^^^^ error: missing-keyname
