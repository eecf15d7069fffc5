# The Simple Profile for 2.0 has three names, which give the same types.
targets: web.host = vm
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- { profile: "org.oasis-open.simple:2.0", namespace: a }
- { profile: "org.oasis-open.tosca.simple:2.0", namespace: b }
- { profile: "org.oasis-open.simple-tosca:2.0", namespace: c }
service_template:
  node_templates:
    vm: { type: a:Compute }
    disk: { type: c:Root }
    web:
      type: b:WebServer
      requirements: [ host: vm ]
