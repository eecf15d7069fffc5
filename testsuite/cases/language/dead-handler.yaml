# A handler is dead if its condition is never true or its subject never changes. A setting that turns it off is no mistake.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
node_types:
  Database:
    properties:
      engine: { type: string, default: postgres, mutability: immutable }
      size: { type: integer, default: 1 }
      audited: { type: boolean, default: false }
    attributes:
      uid: { type: string, mutability: immutable }
      vendor: { type: string, mutability: immutable, default: acme }
    events: { noted: {} }
    handlers:
      migrate:
        event: { changed: self.engine }
        #      ^^^^^^^^^^^^^^^^^^^^^^^^ warning: dead-handler "created"
        action: [ emit: noted ]
      rebrand:
        event: { changed: self.vendor }
        #      ^^^^^^^^^^^^^^^^^^^^^^^^ warning: dead-handler
        action: [ emit: noted ]
      never:
        event: created
        condition: $(1 > 2)
        #            ^^^^^ warning: dead-handler
        action: [ emit: noted ]
      resize: { event: { changed: self.size }, action: [ emit: noted ] }
      identified: { event: { changed: self.uid }, action: [ emit: noted ] }
      audit: { event: created, condition: $(self.audited), action: [ emit: noted ] }
  FixedSize:
    derived_from: Database
    properties:
      size: { mutability: immutable }
service_template:
  node_templates:
    db: { type: Database, count: 2 }
    fixed: { type: FixedSize }
