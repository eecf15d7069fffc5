# Before 1.3, a policy type may hold a schema of triggers, and an action names something to run, or is left out.
absent: /nodes/vm[0]/handlers/policy:watch.outline
expect: /nodes/vm[0]/handlers/policy:watch.note/action = []
expect: /nodes/vm[0]/handlers/policy:watch.busy/action/0/delegate = {"workflow": "grow", "inputs": {"by": {"literal": 2}}}
expect: /nodes/vm[0]/handlers/policy:watch.calm/action/0/delegate/inputs/hook = {"literal": "shrink"}
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_0
policy_types:
  Alarm:
    triggers:
      outline:
     #^^^^^^^ warning: nonstandard-definition
        condition: { type: map, required: false }
        action: { type: map }
topology_template:
  node_templates:
    vm: { type: Compute }
  policies:
  - watch:
      type: Alarm
      targets: [ vm ]
      triggers:
        note: { description: It only records. }
       #^^^^ warning: nonstandard-definition "`action`"
        busy:
          action: { grow: { inputs: { by: 2 } } }
        calm:
          action: { resize: { hook: shrink } }
