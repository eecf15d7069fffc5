# An invariant is a condition. One that is false whatever happens is an error.
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  It:
    properties:
      size: { type: integer }
    attributes:
      used: { type: integer }
    invariants:
      fits: $(self.used <= self.size)
      large: $(self.size > 1)
      # error: invariant-broken "small[0]"
service_template:
  node_templates:
    large: { type: It, properties: { size: 2 } }
    small: { type: It, properties: { size: 1 } }
  invariants:
    no_condition: $(nodes.large.used)
    # error: type-mismatch
