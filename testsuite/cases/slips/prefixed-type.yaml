# The nearest name keeps its prefix.
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports:
- { url: kiosk.yaml, namespace: town }
node_types:
  Stall:
    derived_from: town:Kisok
    #             ^^^^^^^^^^ error: unknown-type "did you mean `town:Kiosk`?"
-- kiosk.yaml --
tosca_definitions_version: tosca_2_0
node_types:
  Kiosk:
    properties:
      city: { type: string }
      seats: { type: integer }
