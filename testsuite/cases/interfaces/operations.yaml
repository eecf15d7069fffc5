# TOSCA 2.0, 11.1 to 11.8: inputs come from the interface and the operation, and a template overrides its type.
expect: /nodes/a[0]/interfaces/Admin/operations/start/inputs/user/value = "root"
expect: /nodes/a[0]/interfaces/Admin/operations/start/inputs/port/value = 81
expect: /nodes/a[0]/interfaces/Admin/operations/start/implementation/primary/file = "start.sh"
expect: /nodes/a[0]/interfaces/Admin/operations/start/outputs/pid/to = {"entity": "a[0]", "attribute": "pid"}
expect: /nodes/a[0]/interfaces/Admin/operations/stop/implementation/primary/file = "halt.sh"
expect: /nodes/a[0]/interfaces/Admin/operations/stop/implementation/dependencies/*/file = ["start.sh"]
expect: /nodes/a[0]/handlers/Admin.died:outputs/writes = [{"entity": "a[0]", "attribute": "status"}]
-- start.sh --
-- halt.sh --
-- main.yaml --
tosca_definitions_version: tosca_2_0
artifact_types:
  Script: { file_ext: [ sh ], mime_type: text/x-shellscript }
interface_types:
  Admin:
    inputs:
      user: { type: string, default: root }
    operations:
      start:
        inputs: { port: { type: integer } }
        outputs: { pid: { type: integer } }
      stop: {}
    notifications:
      died:
        outputs: { code: { type: integer } }
node_types:
  Daemon:
    properties: { port: { type: integer, default: 81 } }
    attributes:
      pid: { type: integer }
      status: { type: integer }
    artifacts:
      starter: { type: Script, file: start.sh }
    interfaces:
      Admin:
        type: Admin
        operations:
          start: { implementation: starter }
          stop: { implementation: starter }
service_template:
  node_templates:
    a:
      type: Daemon
      interfaces:
        Admin:
          operations:
            start:
              inputs: { port: { $get_property: [ SELF, port ] } }
              outputs: { pid: [ SELF, pid ] }
            stop:
              implementation:
                primary: { type: Script, file: halt.sh }
                dependencies: [ starter ]
          notifications:
            died:
              outputs: { code: [ SELF, status ] }
