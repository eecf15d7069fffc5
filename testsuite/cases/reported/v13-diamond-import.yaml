# A file reached by two relative paths yields the same definitions, which are equivalent and not duplicates (1.3
# 3.1.3.1, 3.6.8).
value: pump.alloy = "brass"
value: valve.alloy = "brass"
-- common/part.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Part:
    derived_from: tosca.nodes.Root
    properties:
      alloy:
        type: string
        default: brass
-- left/pump.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports:
  - ../common/part.yaml
node_types:
  Pump:
    derived_from: Part
-- right/valve.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports:
  - ../common/part.yaml
node_types:
  Valve:
    derived_from: Part
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports:
  - left/pump.yaml
  - right/valve.yaml
topology_template:
  node_templates:
    pump:
      type: Pump
    valve:
      type: Valve
