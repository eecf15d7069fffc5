tosca_definitions_version: scarpia_1_1
node_types:
  Lease:
    attributes:
      ends: { type: timestamp, default: "2030-03-01T00:00:00Z" }
      unused: { type: duration }
    events:
      renewed: {}
    handlers:
      renew:
        event: renewed
        concurrency: serial
        action:
        - set: { unused: $(self.ends - now()), ends: $(now() + 2 d) }
service_template:
  node_templates:
    lease: { type: Lease }
