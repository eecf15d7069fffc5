# Only a map has entries, and they keep its types.
-- main.yaml --
tosca_definitions_version: scarpia_1_1
node_types:
  It:
    attributes:
      name: { type: string }
      ports: { type: map, entry_schema: integer }
    handlers:
      h:
        event: created
        concurrency: serial
        action:
        - set:
            name["a"]: b
            # error: type-mismatch
        - set:
            ports[self.name]: high
            # error: type-mismatch
        - set:
            ports[self.name]: 1
