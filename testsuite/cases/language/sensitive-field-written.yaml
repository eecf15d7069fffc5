# A value that is spelled out for a sensitive field would be in the IR. One from a sensitive input is not.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
data_types:
  Login:
    properties:
      word: { type: string, metadata: { scarpia.sensitive: "true" } }
node_types:
  Client:
    properties:
      first: { type: Login }
      second: { type: Login }
      third: { type: Login }
service_template:
  inputs:
    word: { type: string, sensitive: true }
    login: { type: Login, sensitive: true, default: { word: hunter3 } }
  node_templates:
    client:
      type: Client
      properties:
        first: { word: hunter2 }
        #              ^^^^^^^ warning: invalid-definition
        second: { word: $(inputs.word) }
        third: $(inputs.login)
