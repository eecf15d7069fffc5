# TOSCA 2.0, 9.4 and 10.3: a default that reads SELF is evaluated for each node, with what that node overrides.
value: plain.url = "http://a"
value: secure.url = "https://b"
value: secure.link = {"to": "b", "label": "home"}
-- main.yaml --
tosca_definitions_version: tosca_2_0
data_types:
  Link:
    properties:
      to: { type: string }
      label: { type: string, default: home }
node_types:
  Site:
    properties:
      url: { type: string, default: { $concat: [ $get_property: [ SELF, scheme ], "://", $get_property: [ SELF, host ] ] } }
      scheme: { type: string, default: http }
      host: { type: string }
      link: { type: Link, default: { to: { $get_property: [ SELF, host ] } } }
  Secure:
    derived_from: Site
    properties: { scheme: https }
service_template:
  node_templates:
    plain: { type: Site, properties: { host: a } }
    secure: { type: Secure, properties: { host: b } }
