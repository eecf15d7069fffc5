# A standard file protects and moves a node through its metadata, and stays within IR 1.x.
expect: /ir_version = "1.1"
expect: /nodes/db[0]/protect = true
expect: /nodes/db[0]/moved_from = "pg"
expect: /nodes/kept[0]/protect = true
absent: /nodes/freed[0]/protect
absent: /nodes/twin[0]/moved_from
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  It: {}
  Store:
    metadata: { scarpia.protect: "true" }
service_template:
  node_templates:
    db:
      type: It
      metadata: { scarpia.protect: "true", scarpia.moved_from: pg }
    twin: { copy: db }
    kept: { type: Store }
    freed:
      type: Store
      metadata: { scarpia.protect: "false" }
