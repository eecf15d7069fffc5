# TOSCA 2.0, 8.6: SELF in a requirement's filter is the relationship, so each instance can find its own target.
targets: site[0].uplink = router[1]
targets: site[1].uplink = router[0]
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Link: {}
relationship_types:
  Joins: {}
node_types:
  Router:
    properties: { zone: { type: integer } }
    capabilities: { link: Link }
  Site:
    properties: { zone: { type: integer } }
    requirements:
    - uplink:
        capability: Link
        node: Router
        relationship: Joins
        count_range: [ 1, 1 ]
        node_filter: { $equal: [ $get_property: [ SELF, SOURCE, zone ], $get_property: [ SELF, TARGET, zone ] ] }
service_template:
  node_templates:
    router: { type: Router, count: 2, properties: { zone: $node_index } }
    site: { type: Site, count: 2, properties: { zone: { $difference: [ 1, $node_index ] } } }
