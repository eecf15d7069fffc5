tosca_definitions_version: scarpia_1_1
description: A service with everything that can be under way in an engine.
interface_types:
  Lifecycle:
    operations:
      create: {}
      start: {}
      delete: {}
  Care:
    operations:
      lock:
        inputs:
          balance: { type: integer, required: false }
          password: { type: string, required: false }
      unlock: {}
      attach:
        inputs:
          worker: { type: string, required: false }
      detach:
        inputs:
          worker: { type: string, required: false }
      restart: {}
      dump: {}
      page: {}
capability_types:
  Endpoint: {}
node_types:
  Bank:
    properties:
      password: { type: string }
    attributes:
      balance: { type: integer, default: 0 }
      last: { type: integer, default: 0 }
      is_in_order: { type: boolean, default: true }
      address: { type: string }
    capabilities:
      endpoint: Endpoint
    interfaces:
      Lifecycle:
        type: Lifecycle
        operations:
          create:
            outputs:
              address: [ SELF, address ]
          delete:
            inputs:
              password: { type: string, value: $(self.password) }
      Care: { type: Care }
    events:
      paid:
        payload:
          number: { type: integer }
      due: {}
    handlers:
      # If two runs overlapped, one would lose its payment.
      book:
        event: paid
        concurrency: serial
        action:
        - call_operation: { operation: Care.lock, inputs: { balance: $(self.balance), password: $(self.password) } }
        - set:
            balance: $(self.balance + 1)
            is_in_order: $(self.is_in_order and event.number > self.last)
            last: $(event.number)
        - call_operation: Care.unlock
  Scaler:
    attributes:
      wanted: { type: integer, default: 1 }
      ticks: { type: integer, default: 0 }
    events:
      resized:
        payload:
          to: { type: integer }
    handlers:
      resize:
        event: resized
        action:
        - set: { wanted: $(event.to) }
      tick:
        event: { every: 1 m }
        concurrency: serial
        action:
        - set: { ticks: $(self.ticks + 1) }
  Worker:
    capabilities:
      endpoint: Endpoint
    requirements:
    - bank: { capability: Endpoint, count_range: [ 1, 1 ] }
    interfaces:
      Lifecycle: { type: Lifecycle }
  Balancer:
    requirements:
    - backend: { capability: Endpoint, count_range: [ 0, UNBOUNDED ] }
    interfaces:
      Care: { type: Care }
    handlers:
      attach:
        event: { linked: backend }
        action:
        - call_operation: { operation: Care.attach, inputs: { worker: $(event.target) } }
      detach:
        event: { unlinked: backend }
        action:
        - call_operation: { operation: Care.detach, inputs: { worker: $(event.target) } }
  Unit:
    properties:
      image: { type: string, mutability: immutable }
    interfaces:
      Lifecycle: { type: Lifecycle }
      Care: { type: Care }
    events:
      patched: {}
    handlers:
      restart:
        event: patched
        action:
        - call_operation: Care.restart
service_template:
  inputs:
    password: { type: string, sensitive: true }
    image: { type: string, default: one }
  node_templates:
    bank:
      type: Bank
      properties: { password: $(inputs.password) }
      handlers:
        back_up:
          event: due
          action:
          - inline: backup
    scaler: { type: Scaler }
    worker:
      type: Worker
      count: $(nodes.scaler.wanted)
      count_range: [ 1, 3 ]
      requirements:
      - bank: bank
    balancer:
      type: Balancer
      requirements:
      - backend: { node: worker, count: 3, optional: true }
    unit:
      type: Unit
      count: 3
      rollout: { batch: 2, pause: 30 s, max_failures: 1 }
      properties: { image: $(inputs.image) }
  invariants:
    solvent: $(nodes.bank.balance >= 0)
  workflows:
    backup:
      steps:
        dump:
          target: bank
          activities:
          - call_operation: Care.dump
          on_success: [ ship ]
          on_failure: [ page ]
        ship:
          target: bank
          activities:
          - delegate: ship
        page:
          target: bank
          activities:
          - call_operation: Care.page
