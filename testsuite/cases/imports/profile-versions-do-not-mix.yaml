# TOSCA 2.0, 6.7.3: a capability of one version of a profile does not fulfil a requirement of another.
-- one.yaml --
tosca_definitions_version: tosca_2_0
profile: base:1
capability_types:
  Host: {}
-- two.yaml --
tosca_definitions_version: tosca_2_0
profile: base:2
capability_types:
  Host: {}
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- { profile: "base:1", namespace: v1 }
- { profile: "base:2", namespace: v2 }
relationship_types:
  RunsOn: {}
node_types:
  Platform:
    capabilities: { host: v1:Host }
  App:
    requirements:
    - host: { capability: v2:Host, relationship: RunsOn }
service_template:
  node_templates:
    platform: { type: Platform }
    app:
      type: App
      requirements:
      - host: platform
      #       ^^^^^^^^ error: unfit-target
