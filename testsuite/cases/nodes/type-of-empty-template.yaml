# A type is in use if any template has an instance of it, though an earlier one has none.
expect: /types/node/Site/name = "Site"
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Site: {}
service_template:
  node_templates:
    spare: { type: Site, count: 0 }
    main: { type: Site }
