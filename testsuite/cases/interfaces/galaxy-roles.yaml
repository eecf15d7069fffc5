# The name of an Ansible Galaxy role looks like a file's, and is none.
expect: /nodes/vm[0]/artifacts/role/file = "acme.nginx"
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
artifact_types:
  acme.AnsibleGalaxy.role: { derived_from: tosca.artifacts.Root }
  Vetted: { derived_from: acme.AnsibleGalaxy.role }
topology_template:
  node_templates:
    vm:
      type: Compute
      artifacts:
        role: { type: acme.AnsibleGalaxy.role, file: acme.nginx }
        derived: { type: Vetted, file: "acme.redis,v1.2" }
        plain: { type: Vetted, file: acme.redis }
        page: { type: tosca.artifacts.File, file: acme.html }
        #                                         ^^^^^^^^^ warning: missing-file
