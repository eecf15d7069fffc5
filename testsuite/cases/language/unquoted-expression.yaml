# YAML cuts a plain string at `: `, and in a flow collection at `,`. The fix adds the quotes.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
node_types:
  Server:
    properties:
      a: { type: string }
      b: { type: boolean, default: true }
service_template:
  node_templates:
    block:
      type: Server
      properties:
        a: $("key: " + "value")
        #  ^^^^^^^^^^^^^^^^^^^^ error: unquoted-expression
    flow:
      type: Server
      properties: { a: a, b: $(1 in [1, 2]) }
      #                      ^^^^^^^^^^^^^^ error: unquoted-expression
