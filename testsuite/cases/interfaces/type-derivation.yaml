# TOSCA 2.0, 11.1, 11.2 and 12.1: derived interface and artifact types refine. An artifact may be replaced (7.1).
-- a.bin --
-- main.yaml --
tosca_definitions_version: tosca_2_0
interface_types:
  Admin:
    operations:
      start:
        inputs: { port: { type: integer } }
  Remote:
    derived_from: Admin
    operations:
      start:
        inputs: { port: { type: string } }
        #                       ^^^^^^ error: invalid-refinement
artifact_types:
  Image:
    properties: { format: { type: string } }
  Text: {}
node_types:
  Server:
    interfaces:
      Admin:
        type: Admin
        operations:
          reboot: {}
         #^^^^^^ error: unknown-operation
    artifacts:
      image: { type: Image, file: a.bin, properties: { format: raw } }
      bare: { type: Image, file: a.bin }
     #^^^^ error: missing-property
  Other:
    derived_from: Server
    artifacts:
      image: { type: Text, file: a.bin }
