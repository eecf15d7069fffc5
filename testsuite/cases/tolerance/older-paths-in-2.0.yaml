# Accepted in 2.0 with a warning: a repository's `credential`, and a capability in a path with no keyword.
output: cpus = 2
-- main.yaml --
tosca_definitions_version: tosca_2_0
repositories:
  store:
    url: https://example.org/
    credential: { user: builder }
   #^^^^^^^^^^ warning: ignored-keyname
capability_types:
  Host:
    properties: { cpus: { type: integer, default: 2 } }
node_types:
  Server:
    capabilities: { host: Host }
service_template:
  node_templates:
    web: { type: Server }
  outputs:
    cpus: { value: { $get_property: [ web, host, cpus ] } }
    #                                      ^^^^ warning: nonstandard-path
