# The short form of a requirement assignment needs a requirement definition of that name in the node type (1.3
# 3.8.2.2.1).
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Task:
    derived_from: tosca.nodes.Root
topology_template:
  node_templates:
    wash:
      type: Task
    dry:
      type: Task
      requirements:
        - comes_after: wash
        # ^^^^^^^^^^^ error: unknown-requirement
