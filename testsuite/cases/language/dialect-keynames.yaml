# The dialect's keynames are not TOSCA 2.0.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Server:
    properties:
      name: { type: string, mutability: immutable }
      #                     ^^^^^^^^^^ error: foreign-keyname
    handlers: {}
  # ^^^^^^^^ error: foreign-keyname
