# Each policy target must be of a type listed in the targets of the policy type, or derived from one (2.0 16.4).
-- main.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Plant: {}
  Fern:
    derived_from: Plant
  Statue: {}
policy_types:
  Watering:
    targets: [ Plant ]
service_template:
  node_templates:
    fern:
      type: Fern
    statue:
      type: Statue
  policies:
    - daily:
        type: Watering
        targets: [ fern, statue ]
        #                ^^^^^^ error: unfit-member
