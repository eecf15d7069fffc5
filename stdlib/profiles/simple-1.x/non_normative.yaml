# Types that the standard defines for its examples alone, and that templates use without an import.
artifact_types:  # non-normative
  tosca.artifacts.Deployment.Image.Container.Docker:
    derived_from: tosca.artifacts.Deployment.Image
    description: An image that Docker can run.

  tosca.artifacts.Deployment.Image.VM.ISO:
    derived_from: tosca.artifacts.Deployment.Image.VM
    description: An ISO disk image.
    mime_type: application/octet-stream
    file_ext: [ iso ]

  tosca.artifacts.Deployment.Image.VM.QCOW2:
    derived_from: tosca.artifacts.Deployment.Image.VM
    description: A QCOW2 disk image.
    mime_type: application/octet-stream
    file_ext: [ qcow2 ]

  tosca.artifacts.template.Jinja2:  # short Template.Jinja2
    derived_from: tosca.artifacts.template
    description: Text for Jinja2 to fill in.

  tosca.artifacts.template.Twig:  # short Template.Twig
    derived_from: tosca.artifacts.template
    description: Text for Twig to fill in.

capability_types:  # non-normative
  tosca.capabilities.Container.Docker:
    derived_from: tosca.capabilities.Container  # until 1.1
    derived_from: tosca.capabilities.Compute  # since 1.2
    description: Lets this node run Docker containers.
    properties:
      version: { type: list, entry_schema: { type: version }, required: false, description: Docker versions on offer. }
      publish_all: { type: boolean, required: false, default: false, description: Whether to publish each open port. }
      publish_ports:
        type: list
        description: Container ports to map to ports of the host.
        entry_schema: { type: tosca.datatypes.network.PortSpec }
        required: false
      expose_ports:
        type: list
        description: Ports that only other containers may reach.
        entry_schema: { type: tosca.datatypes.network.PortSpec }
        required: false
      volumes: { type: list, entry_schema: { type: string }, required: false, description: Host folders to mount. }
      host_id: { type: string, required: false, description: An existing host to run on. }
      volume_id: { type: string, required: false, description: An existing volume to mount. }

node_types:  # non-normative
  tosca.nodes.Database.MySQL:
    derived_from: tosca.nodes.Database
    description: One database in a MySQL server.
    requirements:
      - host:
          capability: tosca.capabilities.Container
          node: tosca.nodes.DBMS.MySQL
          relationship: tosca.relationships.HostedOn

  tosca.nodes.DBMS.MySQL:
    derived_from: tosca.nodes.DBMS
    description: A MySQL server.
    properties:
      port: { type: integer, default: 3306 }
      root_password: { type: string, required: true }
    capabilities:
      host:
        type: tosca.capabilities.Container  # until 1.1
        type: tosca.capabilities.Compute  # since 1.2
        valid_source_types: [ tosca.nodes.Database.MySQL ]

  tosca.nodes.WebServer.Apache:
    derived_from: tosca.nodes.WebServer
    description: The Apache HTTP server.

  tosca.nodes.WebServer.Nodejs:
    derived_from: tosca.nodes.WebServer
    description: A Node.js server.
    properties:
      github_url:
        type: string
        description: The repository of the code to serve.
        required: false
        default: https://github.com/mmm/testnode.git
    interfaces:
      Standard:
        type: tosca.interfaces.node.lifecycle.Standard
        inputs:
          github_url: { type: string, required: false }

  tosca.nodes.WebApplication.WordPress:
    derived_from: tosca.nodes.WebApplication
    description: A WordPress site.
    properties:
      admin_user: { type: string, required: false, description: The account that administers it. }
      admin_password: { type: string, required: false, description: That account's password. }
      db_host: { type: string, required: false, description: Where its database runs. }
    requirements:
      - database_endpoint:
          capability: tosca.capabilities.Endpoint.Database
          node: tosca.nodes.Database
          relationship: tosca.relationships.ConnectsTo

  tosca.nodes.Container.Application.Docker:
    derived_from: tosca.nodes.Container.Application
    description: An application that runs as a Docker container.

  # From here on, types that are not in the standard: OpenStack's parser builds them in.
  tosca.nodes.network.FloatingIP:
    derived_from: tosca.nodes.Root
    description: A public address that can move between ports (from OpenStack).
    properties:
      floating_network: { type: string, description: The network to take the address from. }
      floating_ip_address: { type: string, required: false, description: The address to ask for. }
      port_id: { type: string, required: false, description: An existing port to give it to. }
    requirements:
      - link: { capability: tosca.capabilities.Node, node: tosca.nodes.network.Port, occurrences: [ 0, 1 ] }

policy_types:  # non-normative
  tosca.policies.Monitoring:
    derived_from: tosca.policies.Root
    description: Says how nodes are watched (from OpenStack).

  tosca.policies.Reservation:
    derived_from: tosca.policies.Root
    description: Says which resources are set aside for nodes (from OpenStack).
