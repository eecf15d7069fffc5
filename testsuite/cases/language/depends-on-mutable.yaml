# What is declared immutable or configurable, and a count, may not follow mutable data through any chain.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
data_types:
  Spec:
    properties:
      selector: { type: string, mutability: immutable }
      note: { type: string }
node_types:
  Source:
    attributes:
      address: { type: string }
      peers: { type: integer, default: 1 }
      uid: { type: string, mutability: immutable }
  Relay:
    properties:
      url: { type: string }
  Sink:
    properties:
      fixed: { type: string, mutability: immutable }
      tuned: { type: string, mutability: configurable }
      owner: { type: string, mutability: immutable }
      spec: { type: Spec }
service_template:
  node_templates:
    source: { type: Source }
    relay:
      type: Relay
      properties:
        url: $("tcp://" + nodes.source.address)
    many:
      type: Source
      count: $(nodes.source.peers)
      #        ^^^^^^^^^^^^^^^^^^ error: depends-on-mutable
    sink:
      type: Sink
      properties:
        fixed: $(nodes.relay.url + "/a")
        #        ^^^^^^^^^^^^^^^^^^^^^^ error: depends-on-mutable
        tuned: { $get_attribute: [ source, address ] }
        #      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: depends-on-mutable
        owner: $(nodes.source.uid)
        spec:
          selector: $(nodes.source.address)
          #           ^^^^^^^^^^^^^^^^^^^^ error: depends-on-mutable
          note: $(nodes.source.address)
