tosca_definitions_version: scarpia_1_1

description: Workers that come and go behind a pool, and a certificate that expires, for the example readers.

capability_types:
  Http: {}

relationship_types:
  RoutesTo: {}

node_types:
  Certificate:
    attributes:
      issued: { type: timestamp }
      expires: { type: timestamp }
      is_due: { type: boolean, default: false }
    handlers:
      remind:
        event: { at: $(self.expires - 30 d) }
        action:
        - set: { is_due: true }

  Scaler:
    attributes:
      wanted: { type: integer, default: 1 }
      ports: { type: list, entry_schema: integer, default: [ 80 ] }
      weights: { type: map, entry_schema: integer, default: {} }

  Worker:
    properties:
      peers: { type: list, entry_schema: string, mutability: mutable }
    attributes:
      address: { type: string }
      load: { type: float, default: 0.0 }
      state:
        type: string
        default: booting
        transitions: { booting: [ serving, silent ], silent: [ serving ], serving: [] }
    capabilities:
      http: Http
    handlers:
      time_out:
        event: { when: $(self.state == "booting"), for: 2 m }
        rollout: false
        action:
        - set: { state: silent }
    invariants:
      not_overloaded: $(self.load <= 80)

  Pool:
    properties:
      members: { type: list, entry_schema: string, mutability: mutable }
      addresses: { type: list, entry_schema: string, mutability: mutable }
    attributes:
      samples: { type: integer, default: 0 }
    requirements:
    - backend: { capability: Http, relationship: RoutesTo, count_range: [ 0, 4 ] }
    handlers:
      sample:
        event: { every: 5 m }
        concurrency: serial
        action:
        - set: { samples: $(self.samples + 1) }

service_template:
  node_templates:
    certificate:
      type: Certificate
      count: 2
    scaler:
      type: Scaler
    worker:
      type: Worker
      count: $(nodes.scaler.wanted)
      count_range: [ 1, 4 ]
      properties:
        peers: $([p for p in nodes.worker[*] if p != self])
    pool:
      type: Pool
      properties:
        members: $([b for b in self.requirements.backend])
        addresses: $([b.address for b in self.requirements.backend if b.state == "serving"])
      requirements:
      - backend: { node: worker, count: 4, optional: true }

  invariants:
    someone_serves: $(any([w.state == "serving" for w in nodes.worker[*]]))

  outputs:
    workers: { type: integer, value: "$(length(nodes.worker[*]))" }
    mean_load: { type: float, value: "$(avg(nodes.worker[*].load))" }
    last_load: { type: float, value: "$(nodes.worker[3].load)" }
    last_address: { type: string, value: '$(coalesce(nodes.worker[3].address, "none"))' }
    high_ports: { type: list, entry_schema: integer, value: "$(sort([p + 1 for p in nodes.scaler.ports if p > 100]))" }
    weighted: { type: list, entry_schema: string, value: '$(keys(without(merge(nodes.scaler.weights, {spare: 0}), "old")))' }
    port_sums:
      type: list
      entry_schema: integer
      value: $([sum([p + q for q in nodes.scaler.ports if q < p]) for p in nodes.scaler.ports])
    renew_at: { type: timestamp, value: "$(nodes.certificate[0].expires - 30 d)" }
    lifetime: { type: duration, value: "$(nodes.certificate[0].expires - nodes.certificate[0].issued)" }
