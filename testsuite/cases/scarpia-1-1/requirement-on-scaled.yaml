# A requirement on a template that scales is open, unless it names an instance that always exists.
targets: pool.first = task[0]
expect: /open_requirements/*/id = ["pool[0].member[0]", "pool[0].member[1]"]
expect: /open_requirements/pool[0].member[1]/reason = "mutable"
expect: /open_requirements/pool[0].member[1]/candidates/*/node = ["task[0]", "task[1]"]
expect: /open_requirements/pool[0].member[1]/reads = [{"entity": "boss[0]", "attribute": "wanted"}]
expect: /nodes/pool[0]/properties/members/mutability = "mutable"
expect: /nodes/pool[0]/properties/members/expr/args/1 = {"ref": {"requirement": "pool[0].member[0]", "via": ["target"]}}
-- main.yaml --
tosca_definitions_version: scarpia_1_1
capability_types:
  Work: {}
relationship_types:
  Uses: {}
node_types:
  Boss:
    attributes:
      wanted: { type: integer, default: 1 }
  Task:
    attributes:
      is_up: { type: boolean }
    capabilities: { work: Work }
  Pool:
    properties:
      members:
        type: list
        entry_schema: string
        default: $([task for task in self.requirements.member if task.is_up])
    requirements:
    - member: { capability: Work, node: Task, relationship: Uses }
    - first: { capability: Work, node: Task, relationship: Uses }
service_template:
  node_templates:
    boss: { type: Boss }
    task: { type: Task, count: $(nodes.boss.wanted), count_range: [ 1, 2 ] }
    pool:
      type: Pool
      requirements:
      - member: { node: task, count: 2, optional: true }
      - first: { node: [ task, 0 ] }
