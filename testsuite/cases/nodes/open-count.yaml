# TOSCA 2.0, 14.1: `compile` needs the value of a count, and `check` does not.
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Site: {}
service_template:
  inputs:
    sites: { type: integer }
  node_templates:
    site: { type: Site, count: { $get_input: sites } }
    #                          ^^^^^^^^^^^^^^^^^^^^^ error: open-count
