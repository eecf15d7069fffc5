# TOSCA 2.0, 5.2: a mandatory keyname must be written, unless it is inherited.
-- main.yaml --
tosca_definitions_version: tosca_2_0
repositories:
  store: { description: no address }
 #^^^^^ error: missing-keyname
artifact_types:
  File: {}
node_types:
  Shop:
    properties:
      name: { description: no type }
     #^^^^ error: missing-keyname
    attributes:
      state: { description: no type }
     #^^^^^ error: missing-keyname
    capabilities:
      door: { description: no type }
     #^^^^ error: missing-keyname
    requirements:
    - power: { description: no capability }
    # ^^^^^ error: missing-keyname
    interfaces:
      Admin: { description: no type }
     #^^^^^ error: missing-keyname
    artifacts:
      logo: { type: File }
     #^^^^ error: missing-keyname
  Plain: {}
service_template:
  node_templates:
    shop: { description: no type }
   #^^^^ error: missing-keyname
  groups:
    all: { description: no type }
   #^^^ error: missing-keyname
  policies:
  - rule: { description: no type }
  # ^^^^ error: missing-keyname
