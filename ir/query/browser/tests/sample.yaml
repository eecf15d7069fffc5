# A little of all that the page shows.
tosca_definitions_version: scarpia_1_1

data_types:
  Size:
    derived_from: scalar
    data_type: integer
    units: { B: 1, MB: 1000000, GB: 1000000000 }
  Disk:
    properties:
      size: { type: Size }
      format: { type: string, mutability: immutable }
  Health:
    properties:
      since: { type: string }
      load: { type: integer, mutability: mutable }
  Storage:
    properties:
      boot: { type: Disk, mutability: immutable }
      spare: { type: list, entry_schema: Disk }
      grace: { type: duration }

capability_types:
  Reachable:
    properties:
      port: { type: integer, default: 8080 }

relationship_types:
  Uses: {}

artifact_types:
  Script: {}

interface_types:
  Care:
    operations:
      back_up: {}
      restore: {}

node_types:
  Software:
    properties:
      admin_port: { type: integer, required: false }
      aliases: { type: list, entry_schema: string, required: false }
      weight: { type: float, required: false }
      release: { type: string, required: false }
    capabilities:
      endpoint: Reachable
    requirements:
    - peer: { capability: Reachable, relationship: Uses, count_range: [0, UNBOUNDED] }
    - the_store_that_holds_every_order_ever_placed: { capability: Reachable, relationship: Uses, count_range: [0, 1] }
  Database:
    derived_from: Software
    description: Keeps rows.
    properties:
      storage: { type: Storage }
      password: { type: string }
      url: { type: string }
    attributes:
      health: { type: Health, mutability: immutable, default: { since: May, load: 1 } }
    interfaces:
      Care: { type: Care }
    handlers:
      nightly:
        event: { every: 1 d }
        action: [ call_operation: Care.back_up ]

group_types:
  Tier:
    properties:
      zone: { type: string }

policy_types:
  Quota:
    properties:
      limits: { type: map, entry_schema: Size }
      key: { type: string, required: false }

service_template:
  inputs:
    password: { type: string, sensitive: true }

  node_templates:
    db:
      type: Database
      properties:
        storage:
          boot: { size: 20 GB, format: ext4 }
          spare: [ { size: 1500 MB, format: xfs } ]
          grace: 90 m
        password: $(inputs.password)
        url: $("db://" + self.password)
      interfaces:
        Care:
          operations:
            back_up:
              implementation: { primary: { type: Script, file: sample.yaml } }
              inputs: { keep: 7, login: $(self.password) }
    web:
      type: Software
      description: Greets the customers.
      metadata: { owner: team blue }
      properties: { aliases: [ www, shop ] }
      capabilities:
        endpoint: { properties: { port: 80 } }
      requirements:
      - the_store_that_holds_every_order_ever_placed: db
      - peer: admin
    admin:
      type: Software
      properties: { admin_port: 80, weight: 1.0, release: "1.10" }
      requirements:
      - peer: db
    payments_of_the_shop_in_the_region_eu_west_pool_of_workers_for_cards:
      type: Software
      count: 2
      requirements:
      - peer: db
    payments_of_the_shop_in_the_region_us_east_pool_of_workers_for_cards:
      type: Software
      count: 2
    WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW: { type: Software }
    一二三四五六七八九十一二三四五六七八九十一二三四五六七八九十: { type: Software }

  groups:
    front: { type: Tier, members: [ web, admin ], properties: { zone: north } }

  policies:
  - cap: { type: Quota, targets: [ front, db ], properties: { limits: { memory: 4 GB }, key: $(inputs.password) } }
  - unaimed: { type: Quota, properties: { limits: {} } }
