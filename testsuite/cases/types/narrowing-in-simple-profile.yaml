# Simple Profile 1.3, 3.6.17.3 and 3.7.3: a derived relationship type's script holds where the requirement only adds an
# input, and an interface that names its parent type again keeps its scripts.
expect: /relationships/pump[0].feed[0]/interfaces/Configure/operations/add_target/implementation/primary/file = "weld"
expect: /relationships/pump[0].feed[0]/interfaces/Configure/operations/add_target/inputs/torque/value = 12
expect: /nodes/pump[0]/interfaces/Standard/operations/start/implementation/primary/file = "prime"
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
interface_types:
  Priming: { derived_from: tosca.interfaces.node.lifecycle.Standard }
relationship_types:
  Pipe: { derived_from: DependsOn, interfaces: { Configure: { operations: { add_target: screw } } } }
  SteelPipe: { derived_from: Pipe, interfaces: { Configure: { operations: { add_target: weld } } } }
node_types:
  Pump:
    interfaces: { Standard: { type: Priming, operations: { start: prime } } }
    requirements:
    - feed:
        capability: tosca.capabilities.Node
        relationship: { type: Pipe, interfaces: { Configure: { inputs: { torque: { type: integer, default: 12 } } } } }
  HandPump:
    derived_from: Pump
    interfaces: { Standard: { type: tosca.interfaces.node.lifecycle.Standard } }
topology_template:
  node_templates:
    well: { type: tosca.nodes.Root }
    pump: { type: HandPump, requirements: [ { feed: { node: well, relationship: SteelPipe } } ] }
