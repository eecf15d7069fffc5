description: The workers' requirement moves with the leader, in whichever order the lease reports arrive.
template: ../service.yaml
steps:
- send: { to: "control_plane[0]", event: registered, payload: { address: 10.0.0.10 } }
- send: { to: "control_plane[2]", event: registered, payload: { address: 10.0.0.12 } }
- expect: $(nodes.worker[0].api_server == null)                   # there is no leader yet

- send: { to: "control_plane[0]", event: lease_changed, payload: { held: true } }
- expect: $(nodes.worker[0].api_server == "https://10.0.0.10:6443")

- together:
  - send: { to: "control_plane[2]", event: lease_changed, payload: { held: true } }
  - send: { to: "control_plane[0]", event: lease_changed, payload: { held: false } }
- expect: $(nodes.worker[11].requirements.control.target.id == "control_plane[2]")
- expect: $(nodes.worker[11].api_server == "https://10.0.0.12:6443")
