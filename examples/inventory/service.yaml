tosca_definitions_version: scarpia_1_1
description: The control-plane nodes of a cluster. It owns nothing, and only selects what is there.
metadata: { template_name: inventory }

imports:
- { profile: "scarpia.kubernetes:1.34", namespace: k8s }

service_template:
  node_templates:
    control_plane:
      type: k8s:Node
      directives: [ select ]
      count: 7                               # the most that are listed; the rest are `missing`
      node_filter: $(self.metadata.labels["node-role.kubernetes.io/control-plane"] != null)
