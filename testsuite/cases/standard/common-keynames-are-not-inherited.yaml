# TOSCA 2.0, 6.4.2: a derived type does not inherit `version`, `metadata` or `description`.
expect: /types/node/Kiln/description = "Fires clay."
absent: /types/node/Oven/description
absent: /types/node/Oven/version
absent: /types/node/Oven/metadata
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Kiln: { description: Fires clay., version: "1.2", metadata: { maker: Ada } }
  Oven: { derived_from: Kiln }
service_template:
  node_templates:
    oven: { type: Oven }
