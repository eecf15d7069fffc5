# A concurrent handler computes an attribute from itself: at once, through a live property, or through an earlier `set`.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
node_types:
  Counter:
    properties:
      next: { type: integer, mutability: mutable }
    attributes:
      a: { type: integer, default: 0 }
      b: { type: integer, default: 0 }
      c: { type: integer, default: 0 }
      d: { type: integer, default: 0 }
      e: { type: integer, default: 0 }
      f: { type: integer, default: 0 }
      spare: { type: integer, default: 0 }
    events: { tick: {} }
    handlers:
      direct:
        event: tick
        action:
        - set:
            a: $(self.a + 1)
          # ^ warning: lost-update "concurrency: serial"
      live:
        event: tick
        concurrency: concurrent
        action:
        - set:
            b: $(self.next)
          # ^ warning: lost-update "`next`"
      staged: { event: tick, action: [ set: { spare: $(self.c) }, set: { c: $(self.spare + 1) } ] }
      #                                                                  ^ warning: lost-update
      serial:
        event: tick
        concurrency: serial
        action:
        - set:
            d: $(self.d + 1)
      other:
        event: tick
        action:
        - set:
            e: $(self.d + 1)
            f: $(self.e)
service_template:
  node_templates:
    counter:
      type: Counter
      count: 25
      properties: { next: $(self.b + 1) }
