# The type of an artifact definition must be an artifact type, and Leaflet is a capability type (1.3 3.6.7).
-- notice.txt --
closed on mondays
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
capability_types:
  Leaflet:
    derived_from: tosca.capabilities.Root
node_types:
  Kiosk:
    derived_from: tosca.nodes.Root
topology_template:
  node_templates:
    kiosk:
      type: Kiosk
      artifacts:
        notice:
          type: Leaflet
          #     ^^^^^^^ error: unknown-type
          file: notice.txt
