# An error points at its columns inside a plain, quoted, escaped or folded string.
-- main.yaml --
tosca_definitions_version: scarpia_1_0
node_types:
  Server:
    properties:
      name: { type: string, default: a }
      port: { type: integer, default: 1 }
      a: { type: string }
      b: { type: string }
      c: { type: string }
      d: { type: string }
      e: { type: string }
      f: { type: integer }
      g: { type: boolean }
service_template:
  node_templates:
    server:
      type: Server
      properties:
        a: $("x" + self.nmae)
        #               ^^^^ error: unknown-attribute
        b: '$(''it'' + self.nmae)'
        #                   ^^^^ error: unknown-attribute
        c: "$(\"\u00e9\t\" + self.nmae)"
        #                         ^^^^ error: unknown-attribute
        d: >-
          $(if self.port > 0
            then self.name
            else self.nmae)
            #         ^^^^ error: unknown-attribute
        e: $(self.name +
          self.nmae)
          #    ^^^^ error: unknown-attribute
        f: $(self.port * self.name)
        #                ^^^^^^^^^ error: type-mismatch
        g: $(self.port and true)
        #    ^^^^^^^^^ error: type-mismatch
