tosca_definitions_version: scarpia_1_0
artifact_types:
  File: {}
node_types:
  App:
    attributes:
      loaded: { type: string }
      rethemed: { type: boolean, default: false }
    artifacts:
      model: { type: File, file: "https://example.com/model.bin", checksum: "02", checksum_algorithm: SHA-256 }
      theme: { type: File, file: "https://example.com/b/theme.zip", checksum: "0a", checksum_algorithm: SHA-256 }
    handlers:
      load:
        event: { changed: self.artifacts.model }
        action:
        - set:
            loaded: $(event.new.digest)
      retheme:
        event: { changed: self.artifacts.theme }
        action:
        - set: { rethemed: true }
service_template:
  node_templates:
    app: { type: App }
