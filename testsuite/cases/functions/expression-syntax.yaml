# An error in an expression points inside the string.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
node_types:
  Pool:
    properties:
      size: { type: integer, default: "$(2 * (3 + ))" }
      #                                           ^ error: expression-syntax
