# A handler that overrides another is no second source, in a type or in a template.
expect: /nodes/it[0]/handlers/*/action/0/set/0/value = [{"literal": "c"}]
-- main.yaml --
tosca_definitions_version: scarpia_1_0
node_types:
  Base:
    attributes:
      id: { type: string, mutability: immutable }
    handlers:
      name: { event: created, action: [ set: { id: a } ] }
  Derived:
    derived_from: Base
    handlers:
      name: { event: created, action: [ set: { id: b } ] }
service_template:
  node_templates:
    it:
      type: Derived
      handlers:
        name: { event: created, action: [ set: { id: c } ] }
