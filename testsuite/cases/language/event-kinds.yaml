# Each kind of event, and the receivers of `emit`, resolved to entities.
expect: /nodes/app[0]/handlers/*/event/kind = ["created", "deleted", "linked", "unlinked", "changed"]
expect: /nodes/app[0]/handlers/a/action/0/emit/to = ["db[0]", "db[1]"]
expect: /nodes/app[0]/handlers/b/action/0/emit/to = ["db[1]"]
expect: /nodes/app[0]/handlers/c/action/0/emit/to = ["db[0]", "db[1]"]
expect: /nodes/app[0]/handlers/a/action/0/emit/payload = {"from": {"literal": "nobody"}}
expect: /nodes/app[0]/handlers/e/event/subject = {"entity": "db[1]", "capability": "sql", "attribute": "sessions"}
expect: /nodes/app[0]/handlers/e/event/payload/*/type = ["integer", "integer"]
expect: /nodes/db[0]/replace = "delete-first"
expect: /nodes/db[0]/rollout = {"batch": 2, "pause_ms": 120000, "max_failures": 0}
-- main.yaml --
tosca_definitions_version: scarpia_1_0
capability_types:
  Sql: { attributes: { sessions: { type: integer } } }
relationship_types: { Uses: {} }
node_types:
  Database:
    replace: delete-first
    rollout: { pause: 2 m }
    capabilities: { sql: Sql }
    events:
      greeted: { payload: { from: { type: string, default: nobody } } }
  App:
    requirements:
    - db: { capability: Sql, node: Database, relationship: Uses }
service_template:
  node_templates:
    db: { type: Database, count: 2 }
    app:
      type: App
      requirements: [ db: { node: db, count: 2 } ]
      handlers:
        a: { event: created, action: [ emit: { event: greeted, to: nodes.db } ] }
        b: { event: deleted, action: [ emit: { event: greeted, to: "nodes.db[1]" } ] }
        c: { event: { linked: db }, action: [ emit: { event: greeted, to: self.requirements.db, payload: { from: $(event.target) } } ] }
        d: { event: { unlinked: db }, action: [] }
        e: { event: { changed: "nodes.db[1].capabilities.sql.sessions" }, action: [] }
