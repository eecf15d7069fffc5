# A call of a mapped operation runs the workflow of the substituting template.
options: --catalog catalog
expect: /nodes/db[0]/handlers/nightly/action = [{"inline": {"workflow": "db[0]/Admin.backup"}}]
-- main.yaml --
tosca_definitions_version: scarpia_1_0
imports: [ types.yaml ]
service_template:
  node_templates:
    db: { type: Db, directives: [ substitute ] }
-- types.yaml --
tosca_definitions_version: scarpia_1_0
interface_types:
  Admin: { operations: { backup: {} } }
node_types:
  Db:
    interfaces: { Admin: { type: Admin } }
    events: { tick: {} }
    handlers:
      nightly: { event: tick, action: [ call_operation: Admin.backup ] }
  Disk:
    interfaces: { Admin: { type: Admin } }
-- catalog/db.yaml --
tosca_definitions_version: scarpia_1_0
imports: [ ../types.yaml ]
service_template:
  substitution_mappings:
    node_type: Db
    interfaces: { Admin: { backup: save } }
  node_templates:
    disk: { type: Disk }
  workflows:
    save: { steps: { one: { target: disk, activities: [ call_operation: Admin.backup ] } } }
