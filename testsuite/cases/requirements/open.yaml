# TOSCA 2.0, 8.5: with no target in the service a requirement stays open.
expect: /open_requirements/*/id = ["meant[0].power[0]", "unsaid[0].power[0]"]
expect: /open_requirements/*/reason = ["external", "external"]
expect: /open_requirements/0/capability_type = "Socket"
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Socket: {}
relationship_types:
  Plugs: {}
node_types:
  Kettle:
    requirements:
    - power: { capability: Socket, relationship: Plugs, count_range: [ 1, 1 ] }
service_template:
  node_templates:
    unsaid: { type: Kettle }
    meant: { type: Kettle, requirements: [ power: { directives: [ external ] } ] }
