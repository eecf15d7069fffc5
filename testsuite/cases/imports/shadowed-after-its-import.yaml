# A definition hides the one that its file imports, also where the entry names the imported file first.
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- { url: core.yaml, namespace: core }
- { url: base.yaml, namespace: base }
service_template:
  node_templates:
    vm: { type: base:Machine, properties: { zone: east } }
-- core.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Machine: {}
-- base.yaml --
tosca_definitions_version: tosca_2_0
imports: [ core.yaml ]
node_types:
  Machine:
 #^^^^^^^ warning: shadowed-definition
    properties:
      zone: { type: string }
