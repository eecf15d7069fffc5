# A version with only a major and a minor number must be quoted, or YAML reads it as a float (2.0 9.1.2.3).
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Driver:
    properties:
      release:
        type: version
service_template:
  node_templates:
    driver:
      type: Driver
      properties:
        release: 4.7
        #        ^^^ error: type-mismatch
