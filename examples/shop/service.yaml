tosca_definitions_version: scarpia_1_1
description: A shop and its database, on Kubernetes.
metadata: { template_name: shop }

imports:
- { profile: "scarpia.kubernetes:1.34", namespace: k8s }
- { url: database.yaml, namespace: db }

node_types:
  WatchedDatabase:
    derived_from: db:Database
    attributes:
      outages: { type: integer, default: 0 }
    handlers:
      count_outage:                          # runs under `scarpia observe --watch`
        event: { changed: self.ready }
        condition: $(event.old == true and event.new == false)
        concurrency: serial
        action:
        - set:
            outages: $(self.outages + 1)

service_template:
  inputs:
    image: { type: string, default: "shop:1.4.0" }
    replicas: { type: integer, default: 2 }
    app: { type: string, default: shop }
    password: { type: string, sensitive: true }

  node_templates:
    credentials:
      type: k8s:Secret
      properties:
        stringData:
          password: $(inputs.password)

    database:
      type: WatchedDatabase
      properties:
        spec:
          engine: postgres
          passwordSecret: $(nodes.credentials.metadata.name)
      requirements:
      - dependency: credentials

    settings:
      type: k8s:ConfigMap
      properties:
        data:                                # known only once the database's operator has reported it
          DATABASE_URL: $("postgres://" + nodes.database.status.host + "/shop")

    shop:
      type: k8s:Deployment
      properties:
        spec:
          replicas: $(inputs.replicas)
          selector:                          # a new selector means a new Deployment
            matchLabels: { app: $(inputs.app) }
          template:
            metadata:
              labels: { app: $(inputs.app) }
            spec:
              containers:
              - name: shop
                image: $(inputs.image)
                ports: [ { containerPort: 8080 } ]
                resources:
                  requests: { cpu: 0.5, memory: 256Mi }
                envFrom:
                - configMapRef: { name: $(nodes.settings.metadata.name) }
                env:
                - name: DATABASE_PASSWORD
                  valueFrom:
                    secretKeyRef: { name: $(nodes.credentials.metadata.name), key: password }
      requirements:
      - dependency: settings

    front:
      type: k8s:Service
      properties:
        spec:
          selector: { app: $(inputs.app) }
          ports: [ { port: 80, targetPort: 8080 } ]

  outputs:
    address:
      type: string
      value: $(nodes.front.cluster_ip)
