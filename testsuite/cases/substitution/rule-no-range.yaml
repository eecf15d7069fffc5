# A requirement that states no range is not held to a lower bound of 0. What it does not hand in stays open.
options: --strict
expect: /open_requirements/*/id = ["worker[0].jobs[0]"]
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Queue: {}
relationship_types:
  Reads: {}
node_types:
  Pool:
    requirements:
    - jobs: { capability: Queue, relationship: Reads }
  Worker:
    requirements:
    - jobs: { capability: Queue, relationship: Reads, count_range: [ 1, 1 ] }
service_template:
  substitution_mappings:
    node_type: Pool
    requirements:
    - jobs: [ worker, jobs ]
  node_templates:
    worker: { type: Worker }
