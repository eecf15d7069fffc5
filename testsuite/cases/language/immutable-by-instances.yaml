# Sources are counted over the instances: one relationship may write its target, and three may not.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
capability_types:
  Slot: {}
relationship_types:
  Owns:
    handlers:
      claim:
        event: created
        action:
        - set: { target.owner: taken }
  Shares:
    handlers:
      claim:
        event: created
        action:
        - set: { target.owner: taken }
        #        ^^^^^^^^^^^^ error: write-to-immutable "3 instances"
node_types:
  Volume:
    attributes:
      owner: { type: string, mutability: immutable }
    capabilities: { slot: Slot }
  Pod:
    requirements:
    - own: { capability: Slot, relationship: Owns, count_range: [ 0, 1 ] }
    - share: { capability: Slot, relationship: Shares, count_range: [ 0, 1 ] }
service_template:
  node_templates:
    private: { type: Volume }
    shared: { type: Volume }
    one: { type: Pod, requirements: [ own: private ] }
    none: { type: Pod, count: 0, requirements: [ own: private ] }
    three: { type: Pod, count: 3, requirements: [ share: shared ] }
