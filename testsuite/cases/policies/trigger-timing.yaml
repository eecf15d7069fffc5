# Simple Profile 1.3, 3.6.22: a trigger's schedule and the measuring of its condition are in the IR.
expect: /ir_version = "1.1"
expect: /nodes/vm[0]/handlers/policy:watch.slow/schedule = {"start_time": "2030-01-01T00:00:00Z", "end_time": "2030-02-01T00:00:00Z"}
expect: /nodes/vm[0]/handlers/policy:watch.slow/period = 120
expect: /nodes/vm[0]/handlers/policy:watch.slow/evaluations = 3
expect: /nodes/vm[0]/handlers/policy:watch.slow/method = "maximum"
expect: /nodes/vm[0]/handlers/policy:watch.slow/condition/call = "equal"
absent: /nodes/vm[0]/handlers/policy:watch.vague/period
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
        slow:
          event: lag
          schedule: { start_time: "2030-01-01T00:00:00Z", end_time: "2030-02-01T00:00:00Z" }
          condition:
            constraint: [ state: [ equal: started ] ]
            period: 2 m
            evaluations: 3
            method: maximum
          action: [ call_operation: Standard.stop ]
        vague:
          event: lag
          schedule: { start_time: soon }
          #                       ^^^^ warning: ignored-keyname "timestamp"
          condition:
            constraint: [ state: [ equal: started ] ]
            period: often
            #       ^^^^^ warning: ignored-keyname
            granularity: 60
           #^^^^^^^^^^^ warning: ignored-keyname
          action: [ call_operation: Standard.stop ]
