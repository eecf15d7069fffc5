# An immutable field of a mutable attribute has one source too. To pass it on, or to repeat a constant, is none.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
data_types:
  Status:
    properties:
      uid: { type: string, mutability: immutable, required: false }
      kind: { type: string, mutability: immutable, default: pod }
      phase: { type: string }
node_types:
  Pod:
    attributes:
      kept: { type: Status }
      lost: { type: Status }
    events:
      admitted: { payload: { uid: { type: string } } }
      ran: { payload: { uid: { type: string } } }
    handlers:
      admit:
        event: admitted
        concurrency: serial
        action:
        - set:
            kept: { uid: $(event.uid), phase: pending }
            lost: { uid: $(event.uid), phase: pending }
      run:
        event: ran
        concurrency: serial
        action:
        - set:
            kept: { uid: $(self.kept.uid), phase: running }
            lost: { uid: $(event.uid), phase: running }
          # ^^^^ error: write-to-immutable "lost.uid"
service_template:
  node_templates:
    pod: { type: Pod }
