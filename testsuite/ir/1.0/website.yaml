ir_version: "1.0"
manifest:
  compiler: scarpia 0.1.0
  sources:
  - path: service.yaml
    digest: sha256:f098c48c4e87b8525ead5044e599075d4381ef6394bf537990b90adb1bef3291
  digest: sha256:5493e0f81f72e0229344bdf9a7dbda597c2e69aa979d30e655aed286029dce10
description: A website of four servers behind a proxy, with a store. Ansible deploys it into a folder.
types:
  node:
    Proxy:
      name: Proxy
      location:
        path: service.yaml
        line: 113
        column: 3
      properties:
        ports:
          type: list
          entry_schema:
            type: integer
          required: true
          mutability: configurable
        root:
          type: string
          required: true
          mutability: immutable
      interfaces:
        Lifecycle: Lifecycle
    Server:
      name: Server
      location:
        path: service.yaml
        line: 69
        column: 3
      properties:
        name:
          type: string
          required: true
          mutability: immutable
        root:
          type: string
          required: true
          mutability: immutable
        store:
          type: string
          required: true
          mutability: configurable
        title:
          type: string
          required: true
          mutability: configurable
        token:
          type: string
          required: true
          mutability: configurable
      attributes:
        port:
          type: integer
          mutability: immutable
      requirements:
        store:
          min: 1
          max: 1
          capability_type: Storage
          relationship_type: StoresIn
      interfaces:
        Content: Content
        Lifecycle: Lifecycle
    Store:
      name: Store
      location:
        path: service.yaml
        line: 39
        column: 3
      properties:
        engine:
          type: string
          required: true
          mutability: immutable
        quota:
          type: integer
          required: true
          mutability: configurable
        root:
          type: string
          required: true
          mutability: immutable
      attributes:
        path:
          type: string
          mutability: immutable
      capabilities:
        storage:
          type: Storage
      interfaces:
        Lifecycle: Lifecycle
  relationship:
    StoresIn:
      name: StoresIn
      location:
        path: service.yaml
        line: 27
        column: 3
      interfaces:
        Configure: Configure
  capability:
    Storage:
      name: Storage
      location:
        path: service.yaml
        line: 9
        column: 3
  interface:
    Configure:
      name: Configure
      location:
        path: service.yaml
        line: 20
        column: 3
      operations:
        add_target: {}
        remove_target: {}
    Content:
      name: Content
      location:
        path: service.yaml
        line: 17
        column: 3
      operations:
        publish: {}
    Lifecycle:
      name: Lifecycle
      location:
        path: service.yaml
        line: 12
        column: 3
      operations:
        configure: {}
        create: {}
        delete: {}
  artifact:
    File:
      name: File
      location:
        path: service.yaml
        line: 6
        column: 3
inputs:
  engine:
    type: string
    required: true
    default: files
    value: files
  names:
    type: list
    entry_schema:
      type: string
    required: true
    default:
    - web-0
    - web-1
    - web-2
    - web-3
    value:
    - web-0
    - web-1
    - web-2
    - web-3
  root:
    type: string
    required: true
    description: The folder to deploy into.
  title:
    type: string
    required: true
    default: Welcome
    value: Welcome
  token:
    type: string
    required: true
    sensitive: true
nodes:
- id: store[0]
  template: store
  index: 0
  type: Store
  properties:
    engine:
      type: string
      mutability: immutable
      value: files
    quota:
      type: integer
      mutability: configurable
      value: 100
    root:
      type: string
      mutability: immutable
      expr:
        input: root
  attributes:
    path:
      type: string
      mutability: immutable
  capabilities:
    storage:
      type: Storage
  interfaces:
    Lifecycle:
      type: Lifecycle
      operations:
        configure:
          implementation:
            primary:
              file: scripts/set-quota.sh
              digest: sha256:d19485891f5aaa93509aed5f5c3afecb136193862b063945d4433495a976e854
          inputs:
            folder:
              type: string
              expr:
                ref:
                  entity: store[0]
                  attribute: path
            quota:
              type: integer
              value: 100
        create:
          implementation:
            primary:
              file: playbooks/create-store.yml
              digest: sha256:b645afcd0087c662b606bcf92c5d249d92b39b4bf189279d4c1ecc81154758f9
          inputs:
            engine:
              type: string
              value: files
            root:
              type: string
              expr:
                ref:
                  entity: store[0]
                  property: root
          outputs:
            path:
              type: string
              to:
                entity: store[0]
                attribute: path
        delete:
          implementation:
            primary:
              file: scripts/delete.sh
              digest: sha256:a5afcd823d75815c0a8e5a9f0a4813a99f3522a221b373f44763bcd12edd4513
          inputs:
            folder:
              type: string
              expr:
                ref:
                  entity: store[0]
                  attribute: path
  location:
    path: service.yaml
    line: 138
    column: 5
- id: web[0]
  template: web
  index: 0
  type: Server
  depends_on:
  - store[0]
  properties:
    name:
      type: string
      mutability: immutable
      value: web-0
    root:
      type: string
      mutability: immutable
      expr:
        input: root
    store:
      type: string
      mutability: configurable
      expr:
        ref:
          entity: store[0]
          attribute: path
    title:
      type: string
      mutability: configurable
      value: Welcome
    token:
      type: string
      mutability: configurable
      sensitive: true
      expr:
        input: token
  attributes:
    port:
      type: integer
      mutability: immutable
  interfaces:
    Content:
      type: Content
      operations:
        publish:
          implementation:
            primary:
              file: scripts/publish.sh
              digest: sha256:246ace932b54e075ac38123414ac11bcecface90ffbcf7b223bd439b127a29be
            dependencies:
            - file: index.html
              digest: sha256:48e59b8758978ffed3d54a9a4aa385867c2f86928ed873af23ec631cfdd30c82
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[0]
                    property: root
                - literal: /
                - literal: web-0
    Lifecycle:
      type: Lifecycle
      operations:
        configure:
          implementation:
            primary:
              file: scripts/configure-server.sh
              digest: sha256:9ba35bec1feb3d233aad13927d0304db1cf7caa09987669f38664b74882015be
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[0]
                    property: root
                - literal: /
                - literal: web-0
            store:
              type: string
              expr:
                ref:
                  entity: web[0]
                  property: store
            title:
              type: string
              value: Welcome
            token:
              type: string
              sensitive: true
              expr:
                ref:
                  entity: web[0]
                  property: token
        create:
          implementation:
            primary:
              file: scripts/create-server.sh
              digest: sha256:4083d5847e6727a6976140655a3da47fe656f18cb42adefe190d27f2649bba4e
            dependencies:
            - file: index.html
              digest: sha256:48e59b8758978ffed3d54a9a4aa385867c2f86928ed873af23ec631cfdd30c82
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[0]
                    property: root
                - literal: /
                - literal: web-0
          outputs:
            port:
              type: integer
              to:
                entity: web[0]
                attribute: port
        delete:
          implementation:
            primary:
              file: scripts/delete.sh
              digest: sha256:a5afcd823d75815c0a8e5a9f0a4813a99f3522a221b373f44763bcd12edd4513
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[0]
                    property: root
                - literal: /
                - literal: web-0
  artifacts:
    page:
      file: index.html
      type: File
      digest: sha256:48e59b8758978ffed3d54a9a4aa385867c2f86928ed873af23ec631cfdd30c82
  handlers:
    publish:
      event:
        kind: changed
        subject:
          entity: web[0]
          artifact: page
        payload:
          new:
            type: map
            entry_schema:
              type: string
          old:
            type: map
            entry_schema:
              type: string
      action:
      - call_operation:
          entity: web[0]
          interface: Content
          operation: publish
      concurrency: concurrent
      reads:
      - entity: web[0]
        property: root
      location:
        path: service.yaml
        line: 108
        column: 7
  rollout:
    batch: 2
    pause_ms: 1000
    max_failures: 0
  replace: delete-first
  location:
    path: service.yaml
    line: 145
    column: 5
- id: web[1]
  template: web
  index: 1
  type: Server
  depends_on:
  - store[0]
  properties:
    name:
      type: string
      mutability: immutable
      value: web-1
    root:
      type: string
      mutability: immutable
      expr:
        input: root
    store:
      type: string
      mutability: configurable
      expr:
        ref:
          entity: store[0]
          attribute: path
    title:
      type: string
      mutability: configurable
      value: Welcome
    token:
      type: string
      mutability: configurable
      sensitive: true
      expr:
        input: token
  attributes:
    port:
      type: integer
      mutability: immutable
  interfaces:
    Content:
      type: Content
      operations:
        publish:
          implementation:
            primary:
              file: scripts/publish.sh
              digest: sha256:246ace932b54e075ac38123414ac11bcecface90ffbcf7b223bd439b127a29be
            dependencies:
            - file: index.html
              digest: sha256:48e59b8758978ffed3d54a9a4aa385867c2f86928ed873af23ec631cfdd30c82
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[1]
                    property: root
                - literal: /
                - literal: web-1
    Lifecycle:
      type: Lifecycle
      operations:
        configure:
          implementation:
            primary:
              file: scripts/configure-server.sh
              digest: sha256:9ba35bec1feb3d233aad13927d0304db1cf7caa09987669f38664b74882015be
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[1]
                    property: root
                - literal: /
                - literal: web-1
            store:
              type: string
              expr:
                ref:
                  entity: web[1]
                  property: store
            title:
              type: string
              value: Welcome
            token:
              type: string
              sensitive: true
              expr:
                ref:
                  entity: web[1]
                  property: token
        create:
          implementation:
            primary:
              file: scripts/create-server.sh
              digest: sha256:4083d5847e6727a6976140655a3da47fe656f18cb42adefe190d27f2649bba4e
            dependencies:
            - file: index.html
              digest: sha256:48e59b8758978ffed3d54a9a4aa385867c2f86928ed873af23ec631cfdd30c82
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[1]
                    property: root
                - literal: /
                - literal: web-1
          outputs:
            port:
              type: integer
              to:
                entity: web[1]
                attribute: port
        delete:
          implementation:
            primary:
              file: scripts/delete.sh
              digest: sha256:a5afcd823d75815c0a8e5a9f0a4813a99f3522a221b373f44763bcd12edd4513
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[1]
                    property: root
                - literal: /
                - literal: web-1
  artifacts:
    page:
      file: index.html
      type: File
      digest: sha256:48e59b8758978ffed3d54a9a4aa385867c2f86928ed873af23ec631cfdd30c82
  handlers:
    publish:
      event:
        kind: changed
        subject:
          entity: web[1]
          artifact: page
        payload:
          new:
            type: map
            entry_schema:
              type: string
          old:
            type: map
            entry_schema:
              type: string
      action:
      - call_operation:
          entity: web[1]
          interface: Content
          operation: publish
      concurrency: concurrent
      reads:
      - entity: web[1]
        property: root
      location:
        path: service.yaml
        line: 108
        column: 7
  rollout:
    batch: 2
    pause_ms: 1000
    max_failures: 0
  replace: delete-first
  location:
    path: service.yaml
    line: 145
    column: 5
- id: web[2]
  template: web
  index: 2
  type: Server
  depends_on:
  - store[0]
  properties:
    name:
      type: string
      mutability: immutable
      value: web-2
    root:
      type: string
      mutability: immutable
      expr:
        input: root
    store:
      type: string
      mutability: configurable
      expr:
        ref:
          entity: store[0]
          attribute: path
    title:
      type: string
      mutability: configurable
      value: Welcome
    token:
      type: string
      mutability: configurable
      sensitive: true
      expr:
        input: token
  attributes:
    port:
      type: integer
      mutability: immutable
  interfaces:
    Content:
      type: Content
      operations:
        publish:
          implementation:
            primary:
              file: scripts/publish.sh
              digest: sha256:246ace932b54e075ac38123414ac11bcecface90ffbcf7b223bd439b127a29be
            dependencies:
            - file: index.html
              digest: sha256:48e59b8758978ffed3d54a9a4aa385867c2f86928ed873af23ec631cfdd30c82
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[2]
                    property: root
                - literal: /
                - literal: web-2
    Lifecycle:
      type: Lifecycle
      operations:
        configure:
          implementation:
            primary:
              file: scripts/configure-server.sh
              digest: sha256:9ba35bec1feb3d233aad13927d0304db1cf7caa09987669f38664b74882015be
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[2]
                    property: root
                - literal: /
                - literal: web-2
            store:
              type: string
              expr:
                ref:
                  entity: web[2]
                  property: store
            title:
              type: string
              value: Welcome
            token:
              type: string
              sensitive: true
              expr:
                ref:
                  entity: web[2]
                  property: token
        create:
          implementation:
            primary:
              file: scripts/create-server.sh
              digest: sha256:4083d5847e6727a6976140655a3da47fe656f18cb42adefe190d27f2649bba4e
            dependencies:
            - file: index.html
              digest: sha256:48e59b8758978ffed3d54a9a4aa385867c2f86928ed873af23ec631cfdd30c82
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[2]
                    property: root
                - literal: /
                - literal: web-2
          outputs:
            port:
              type: integer
              to:
                entity: web[2]
                attribute: port
        delete:
          implementation:
            primary:
              file: scripts/delete.sh
              digest: sha256:a5afcd823d75815c0a8e5a9f0a4813a99f3522a221b373f44763bcd12edd4513
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[2]
                    property: root
                - literal: /
                - literal: web-2
  artifacts:
    page:
      file: index.html
      type: File
      digest: sha256:48e59b8758978ffed3d54a9a4aa385867c2f86928ed873af23ec631cfdd30c82
  handlers:
    publish:
      event:
        kind: changed
        subject:
          entity: web[2]
          artifact: page
        payload:
          new:
            type: map
            entry_schema:
              type: string
          old:
            type: map
            entry_schema:
              type: string
      action:
      - call_operation:
          entity: web[2]
          interface: Content
          operation: publish
      concurrency: concurrent
      reads:
      - entity: web[2]
        property: root
      location:
        path: service.yaml
        line: 108
        column: 7
  rollout:
    batch: 2
    pause_ms: 1000
    max_failures: 0
  replace: delete-first
  location:
    path: service.yaml
    line: 145
    column: 5
- id: web[3]
  template: web
  index: 3
  type: Server
  depends_on:
  - store[0]
  properties:
    name:
      type: string
      mutability: immutable
      value: web-3
    root:
      type: string
      mutability: immutable
      expr:
        input: root
    store:
      type: string
      mutability: configurable
      expr:
        ref:
          entity: store[0]
          attribute: path
    title:
      type: string
      mutability: configurable
      value: Welcome
    token:
      type: string
      mutability: configurable
      sensitive: true
      expr:
        input: token
  attributes:
    port:
      type: integer
      mutability: immutable
  interfaces:
    Content:
      type: Content
      operations:
        publish:
          implementation:
            primary:
              file: scripts/publish.sh
              digest: sha256:246ace932b54e075ac38123414ac11bcecface90ffbcf7b223bd439b127a29be
            dependencies:
            - file: index.html
              digest: sha256:48e59b8758978ffed3d54a9a4aa385867c2f86928ed873af23ec631cfdd30c82
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[3]
                    property: root
                - literal: /
                - literal: web-3
    Lifecycle:
      type: Lifecycle
      operations:
        configure:
          implementation:
            primary:
              file: scripts/configure-server.sh
              digest: sha256:9ba35bec1feb3d233aad13927d0304db1cf7caa09987669f38664b74882015be
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[3]
                    property: root
                - literal: /
                - literal: web-3
            store:
              type: string
              expr:
                ref:
                  entity: web[3]
                  property: store
            title:
              type: string
              value: Welcome
            token:
              type: string
              sensitive: true
              expr:
                ref:
                  entity: web[3]
                  property: token
        create:
          implementation:
            primary:
              file: scripts/create-server.sh
              digest: sha256:4083d5847e6727a6976140655a3da47fe656f18cb42adefe190d27f2649bba4e
            dependencies:
            - file: index.html
              digest: sha256:48e59b8758978ffed3d54a9a4aa385867c2f86928ed873af23ec631cfdd30c82
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[3]
                    property: root
                - literal: /
                - literal: web-3
          outputs:
            port:
              type: integer
              to:
                entity: web[3]
                attribute: port
        delete:
          implementation:
            primary:
              file: scripts/delete.sh
              digest: sha256:a5afcd823d75815c0a8e5a9f0a4813a99f3522a221b373f44763bcd12edd4513
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: web[3]
                    property: root
                - literal: /
                - literal: web-3
  artifacts:
    page:
      file: index.html
      type: File
      digest: sha256:48e59b8758978ffed3d54a9a4aa385867c2f86928ed873af23ec631cfdd30c82
  handlers:
    publish:
      event:
        kind: changed
        subject:
          entity: web[3]
          artifact: page
        payload:
          new:
            type: map
            entry_schema:
              type: string
          old:
            type: map
            entry_schema:
              type: string
      action:
      - call_operation:
          entity: web[3]
          interface: Content
          operation: publish
      concurrency: concurrent
      reads:
      - entity: web[3]
        property: root
      location:
        path: service.yaml
        line: 108
        column: 7
  rollout:
    batch: 2
    pause_ms: 1000
    max_failures: 0
  replace: delete-first
  location:
    path: service.yaml
    line: 145
    column: 5
- id: proxy[0]
  template: proxy
  index: 0
  type: Proxy
  depends_on:
  - web[0]
  - web[1]
  - web[2]
  - web[3]
  properties:
    ports:
      type: list
      entry_schema:
        type: integer
      mutability: configurable
      expr:
        call: list
        args:
        - ref:
            entity: web[0]
            attribute: port
        - ref:
            entity: web[1]
            attribute: port
        - ref:
            entity: web[2]
            attribute: port
        - ref:
            entity: web[3]
            attribute: port
    root:
      type: string
      mutability: immutable
      expr:
        input: root
  interfaces:
    Lifecycle:
      type: Lifecycle
      operations:
        configure:
          implementation:
            primary:
              file: scripts/configure-proxy.sh
              digest: sha256:fa7913eead25e598d1c165f2a806c2284b229794ba23711dd84be77b7754a162
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: proxy[0]
                    property: root
                - literal: /proxy
            ports:
              type: list
              entry_schema:
                type: integer
              expr:
                ref:
                  entity: proxy[0]
                  property: ports
        create:
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: proxy[0]
                    property: root
                - literal: /proxy
        delete:
          implementation:
            primary:
              file: scripts/delete.sh
              digest: sha256:a5afcd823d75815c0a8e5a9f0a4813a99f3522a221b373f44763bcd12edd4513
          inputs:
            folder:
              type: string
              expr:
                call: concat
                args:
                - ref:
                    entity: proxy[0]
                    property: root
                - literal: /proxy
  location:
    path: service.yaml
    line: 158
    column: 5
relationships:
- id: web[0].store[0]
  source: web[0]
  requirement: store
  target: store[0]
  index: 0
  type: StoresIn
  capability: storage
  interfaces:
    Configure:
      type: Configure
      operations:
        add_target:
          implementation:
            primary:
              file: scripts/register.sh
              digest: sha256:bf127866fa0962e83c7e62ffbf44569972425f2e5b1487bbdafd2f5d28cf1b1a
          inputs:
            client:
              type: string
              value: web-0
            store:
              type: string
              expr:
                ref:
                  entity: store[0]
                  attribute: path
        remove_target:
          implementation:
            primary:
              file: scripts/unregister.sh
              digest: sha256:21e85738b29104199883ceac8c0383c6958b6395b4d2002f1b575c51ca745ce8
          inputs:
            client:
              type: string
              value: web-0
            store:
              type: string
              expr:
                ref:
                  entity: store[0]
                  attribute: path
- id: web[1].store[0]
  source: web[1]
  requirement: store
  target: store[0]
  index: 0
  type: StoresIn
  capability: storage
  interfaces:
    Configure:
      type: Configure
      operations:
        add_target:
          implementation:
            primary:
              file: scripts/register.sh
              digest: sha256:bf127866fa0962e83c7e62ffbf44569972425f2e5b1487bbdafd2f5d28cf1b1a
          inputs:
            client:
              type: string
              value: web-1
            store:
              type: string
              expr:
                ref:
                  entity: store[0]
                  attribute: path
        remove_target:
          implementation:
            primary:
              file: scripts/unregister.sh
              digest: sha256:21e85738b29104199883ceac8c0383c6958b6395b4d2002f1b575c51ca745ce8
          inputs:
            client:
              type: string
              value: web-1
            store:
              type: string
              expr:
                ref:
                  entity: store[0]
                  attribute: path
- id: web[2].store[0]
  source: web[2]
  requirement: store
  target: store[0]
  index: 0
  type: StoresIn
  capability: storage
  interfaces:
    Configure:
      type: Configure
      operations:
        add_target:
          implementation:
            primary:
              file: scripts/register.sh
              digest: sha256:bf127866fa0962e83c7e62ffbf44569972425f2e5b1487bbdafd2f5d28cf1b1a
          inputs:
            client:
              type: string
              value: web-2
            store:
              type: string
              expr:
                ref:
                  entity: store[0]
                  attribute: path
        remove_target:
          implementation:
            primary:
              file: scripts/unregister.sh
              digest: sha256:21e85738b29104199883ceac8c0383c6958b6395b4d2002f1b575c51ca745ce8
          inputs:
            client:
              type: string
              value: web-2
            store:
              type: string
              expr:
                ref:
                  entity: store[0]
                  attribute: path
- id: web[3].store[0]
  source: web[3]
  requirement: store
  target: store[0]
  index: 0
  type: StoresIn
  capability: storage
  interfaces:
    Configure:
      type: Configure
      operations:
        add_target:
          implementation:
            primary:
              file: scripts/register.sh
              digest: sha256:bf127866fa0962e83c7e62ffbf44569972425f2e5b1487bbdafd2f5d28cf1b1a
          inputs:
            client:
              type: string
              value: web-3
            store:
              type: string
              expr:
                ref:
                  entity: store[0]
                  attribute: path
        remove_target:
          implementation:
            primary:
              file: scripts/unregister.sh
              digest: sha256:21e85738b29104199883ceac8c0383c6958b6395b4d2002f1b575c51ca745ce8
          inputs:
            client:
              type: string
              value: web-3
            store:
              type: string
              expr:
                ref:
                  entity: store[0]
                  attribute: path
outputs:
  store:
    type: string
    expr:
      ref:
        entity: store[0]
        attribute: path
