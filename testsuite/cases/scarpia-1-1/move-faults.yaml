# An old template has one successor, and is gone.
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  It: {}
service_template:
  node_templates:
    a: { type: It, moved_from: old }
    b: { type: It, moved_from: old }
    # error: invalid-definition
    c: { type: It, moved_from: a }
    # error: invalid-definition
    d: { type: It, moved_from: "older[0]" }
    # error: invalid-definition
    e: { type: It, metadata: { scarpia.protected: "true", scarpia.owner: me } }
    # warning: ignored-keyname
