# What a handler writes from a secret is sensitive, and so is all that derives from it, through payloads too.
expect: /nodes/vault[0]/attributes/token/sensitive = true
expect: /nodes/vault[0]/attributes/previous/sensitive = true
absent: /nodes/vault[0]/attributes/state/sensitive
expect: /nodes/app[1]/attributes/copy/sensitive = true
absent: /nodes/app[1]/attributes/issuer/sensitive
expect: /nodes/app[1]/properties/header/sensitive = true
expect: /nodes/app[1]/interfaces/Setup/operations/run/inputs/header/sensitive = true
expect: /nodes/app[1]/handlers/keep/event/payload/token/sensitive = true
absent: /nodes/app[1]/handlers/keep/event/payload/issuer/sensitive
expect: /outputs/token/sensitive = true
absent: /outputs/state/sensitive
-- main.yaml --
tosca_definitions_version: scarpia_1_0
interface_types:
  Setup: { operations: { run: {} } }
node_types:
  Vault:
    properties:
      password: { type: string }
    attributes:
      token: { type: string, default: none }
      previous: { type: string }
      state: { type: string }
    handlers:
      issue:
        event: created
        action:
        - set: { token: $("t-" + self.password), state: open }
      remember:
        event: { changed: self.token }
        action:
        - set: { previous: $(event.old) }
  App:
    properties:
      header: { type: string }
    attributes:
      copy: { type: string }
      issuer: { type: string }
    interfaces:
      Setup:
        type: Setup
        operations:
          run:
            inputs:
              header: { type: string, value: $(self.header) }
    events:
      issued: { payload: { token: { type: string }, issuer: { type: string } } }
    handlers:
      keep:
        event: issued
        action:
        - set: { copy: $(event.token), issuer: $(event.issuer) }
service_template:
  inputs:
    password: { type: string, sensitive: true }
  node_templates:
    vault:
      type: Vault
      properties: { password: $(inputs.password) }
      handlers:
        share:
          event: { changed: self.token }
          action:
          - emit: { event: issued, to: nodes.app, payload: { token: $(self.token), issuer: vault } }
    app:
      type: App
      count: 2
      properties: { header: $("Bearer " + self.copy) }
  outputs:
    token: { type: string, value: $(nodes.vault.token) }
    state: { type: string, value: $(nodes.vault.state) }
