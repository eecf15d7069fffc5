# An integer that the IR spells as a string needs a type, or the cluster would get a string.
-- main.yaml --
tosca_definitions_version: scarpia_1_1
imports:
- { profile: "scarpia.kubernetes:1.34", namespace: k8s }
node_types:
  Counter:
    properties:
      typed: { type: integer }
      untyped: { type: map }
      amount: { type: k8s:Quantity }
service_template:
  node_templates:
    counter:
      type: Counter
      properties:
        typed: 9007199254740993
        amount: 9007199254740993
        untyped:
          exact: 9007199254740991
          huge: 9007199254740993
          #     ^^^^^^^^^^^^^^^^ error: invalid-literal
