tosca_definitions_version: scarpia_1_0
description: The next revision of service.yaml. Only the model differs.

imports:
- profile: scarpia.core:1.0
- service.yaml                               # for its types

service_template:
  inputs:
    units: { type: integer, default: 200 }
    log_level: { type: string, default: info }

  node_templates:
    postgresql:
      type: Database
      capabilities:
        db:
          properties: { port: 5432, scheme: postgres }

    inference:
      type: Unit
      count: $(inputs.units)
      rollout: { batch: 10%, pause: 30 s, max_failures: 2 }
      properties:
        log_level: $(inputs.log_level)
        db_url: $("postgres://" + self.requirements.database.target.address)
      artifacts:
        model: { type: File, file: resources/model-2.bin }
        runtime: { type: File, file: resources/runtime.bin }
      requirements:
      - database: postgresql
