# What may not exist is mutable, even its constants. What always exists is not.
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  It:
    properties:
      port: { type: integer, default: 80, mutability: immutable }
    attributes:
      wanted: { type: integer, default: 1 }
service_template:
  node_templates:
    boss: { type: It }
    task: { type: It, count: $(nodes.boss.wanted), count_range: [ 1, 2 ] }
    sure:
      type: It
      properties:
        port: $(nodes.task[0].port)
    unsure:
      type: It
      properties:
        port: $(nodes.task[1].port)
        # error: depends-on-mutable
