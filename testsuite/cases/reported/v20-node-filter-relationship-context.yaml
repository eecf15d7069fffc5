# In the node filter of a requirement SELF is the candidate relationship, and only one capability here passes (2.0 8.6).
targets: tray.place = bravo
-- main.yaml --
tosca_definitions_version: tosca_2_0
capability_types:
  Shelf:
    properties:
      slots:
        type: integer
relationship_types:
  SitsOn: {}
node_types:
  Rack:
    capabilities:
      shelf:
        type: Shelf
  Tray:
    requirements:
      - place:
          capability: Shelf
          relationship: SitsOn
          count_range: [ 1, 1 ]
service_template:
  node_templates:
    alpha:
      type: Rack
      capabilities:
        shelf:
          properties:
            slots: 2
    bravo:
      type: Rack
      capabilities:
        shelf:
          properties:
            slots: 16
    tray:
      type: Tray
      requirements:
        - place:
            node: Rack
            directives: [ internal ]
            node_filter:
              $greater_than: [ { $get_property: [ SELF, CAPABILITY, slots ] }, 8 ]
