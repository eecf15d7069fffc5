tosca_definitions_version: scarpia_1_0
profile: scarpia.core:1.0
description: Small types for services that are driven by events.

data_types:
  Port:
    description: A TCP or UDP port.
    derived_from: integer
    validation: $(value >= 1 and value <= 65535)

artifact_types:
  File:
    description: Any file. Its digest tells a handler when the content has changed.

capability_types:
  Feature:
    description: Something that other nodes can depend on.
  Endpoint:
    description: A port that other nodes can connect to.
    properties:
      port: { type: Port }
      scheme: { type: string, default: https }

relationship_types:
  DependsOn:
    description: The source comes after the target.
  ConnectsTo:
    description: The source talks to an endpoint of the target.
    derived_from: DependsOn
    valid_capability_types: [ Endpoint ]

interface_types:
  Lifecycle:
    description: The operations that a plan calls to create, change and delete a node.
    operations:
      create: {}
      configure: {}
      start: {}
      stop: {}
      delete: {}

  Health:
    description: Whether a node answers its probes.
    attributes:
      status:
        type: string
        default: unknown
        validation: $(value in ["unknown", "up", "down"])
    notifications:
      probed:
        outputs:
          ok: { type: boolean }
    handlers:
      record:
        event: probed
        concurrency: serial
        action:
        - set:
            status: $(if event.ok then "up" else "down")

  Progress:
    description: How far the latest change to a node has got.
    attributes:
      phase:
        type: string
        default: pending
        validation: $(value in ["pending", "progressing", "complete", "stalled"])
    notifications:
      advanced:
        outputs:
          done: { type: integer }
          total: { type: integer }
      timed_out: {}
    handlers:
      advance:
        event: advanced
        concurrency: serial
        action:
        - set:
            phase: $(if event.done >= event.total then "complete" else "progressing")
      stall:
        event: timed_out
        condition: $(self.phase != "complete")
        concurrency: serial
        action:
        - set:
            phase: stalled
