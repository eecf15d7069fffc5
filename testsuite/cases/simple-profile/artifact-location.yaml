# Simple Profile 1.3, 4.8.1: a location is the result of `get_artifact`, and the file is deployed there.
output: placed = "/srv/site.tar"
expect: /nodes/vm[0]/artifacts/site/deploy_path = "/srv/site.tar"
expect: /outputs/local/expr/args/0/ref = {"entity": "vm[0]", "artifact": "notes"}
absent: /nodes/vm[0]/artifacts/notes/deploy_path
output: second = "/tmp/site.tar"
expect: /outputs/open/expr = {"input": "folder"}
-- site.tar --
-- notes.txt --
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    folder: { type: string }
  node_templates:
    vm:
      type: Compute
      artifacts: { site: site.tar, notes: notes.txt }
      interfaces:
        Standard:
          inputs:
            archive: { get_artifact: [ SELF, site, /srv/site.tar ] }
  outputs:
    placed: { value: { get_artifact: [ vm, site, /srv/site.tar, false ] } }
    local: { value: { get_artifact: [ vm, notes, LOCAL_FILE, true ] } }
    removed: { value: { get_artifact: [ vm, site, /srv/site.tar, true ] } }
    #                                                            ^^^^ warning: ignored-keyname "remove"
    second: { value: { get_artifact: [ vm, site, /tmp/site.tar ] } }
    #                                            ^^^^^^^^^^^^^ warning: ignored-keyname "already deployed"
    open: { value: { get_artifact: [ vm, notes, { get_input: folder } ] } }
    #                                           ^^^^^^^^^^^^^^^^^^^^^ warning: ignored-keyname "not known"
