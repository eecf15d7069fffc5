# An import that leads nowhere is an error once the service needs a name that it might have supplied.
-- types.yaml --
tosca_definitions_version: tosca_2_0
imports: [ gone.yaml ]
#          ^^^^^^^^^ error: import-not-found
node_types:
  Boat:
    properties:
      mast: { type: Mast }
-- main.yaml --
tosca_definitions_version: tosca_2_0
imports: [ types.yaml ]
service_template:
  node_templates:
    boat: { type: Boat, properties: { mast: tall } }
