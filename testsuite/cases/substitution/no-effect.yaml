# Simple Profile 1.3, 3.8.8 to 3.8.12: what a mapping says and nothing uses is reported.
-- main.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [ types.yaml ]
topology_template:
  inputs:
    name: { type: string }
  node_templates:
    vm: { type: Compute }
    app: { type: WebServer, requirements: [ host: vm ] }
  substitution_mappings:
    node_type: Shop
    properties:
      motto: [ name ]
      owner: { concat: [ { get_input: name }, "!" ] }
            #^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: nonstandard-mapping "neither an input nor a constant"
      title: [ name ]
            #^^^^^^^^ warning: nonstandard-mapping "two properties"
      town: { mapping: [ vm, host, name ], value: Bath }
                                          #^^^^^ warning: nonstandard-mapping "beside `mapping`"
    capabilities:
      feature: { mapping: [ app, feature ] }
      web: { properties: { port: 80 } }
            #^^^^^^^^^^ warning: nonstandard-mapping "no effect"
    requirements:
      dependency: { attributes: { state: up } }
                   #^^^^^^^^^^ warning: nonstandard-mapping "no effect"
      host: [ app, host ]
                  #^^^^ warning: nonstandard-mapping "already has its target"
    interfaces:
      Standard: [ app, Standard ]
               #^^^^^^^^^^^^^^^^^ warning: nonstandard-mapping "runs its own operations"
-- types.yaml --
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Shop:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      title: { type: string }
      motto: { type: string, required: false }
      owner: { type: string, required: false }
      town: { type: string, default: Ely }
    capabilities:
      web: tosca.capabilities.Endpoint
