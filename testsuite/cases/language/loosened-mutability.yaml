# A derived type may tighten a declared mutability, and never loosen it. No attribute is configurable.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
data_types:
  Key:
    properties:
      id: { type: string, mutability: immutable }
  LooseKey:
    derived_from: Key
    properties:
      id: { mutability: configurable }
      #                 ^^^^^^^^^^^^ error: loosened-mutability
node_types:
  Base:
    properties:
      a: { type: string, mutability: immutable }
      b: { type: string, mutability: configurable }
      c: { type: string, mutability: mutable }
      d: { type: string }
    attributes:
      e: { type: string, mutability: immutable }
      f: { type: string, mutability: configurable }
      #                              ^^^^^^^^^^^^ error: invalid-definition
  Derived:
    derived_from: Base
    properties:
      a: { mutability: configurable }
      #                ^^^^^^^^^^^^ error: loosened-mutability
      b: { mutability: mutable }
      #                ^^^^^^^ error: loosened-mutability
      c: { mutability: immutable }
      d: { mutability: mutable }
    attributes:
      e: { mutability: mutable }
      #                ^^^^^^^ error: loosened-mutability
