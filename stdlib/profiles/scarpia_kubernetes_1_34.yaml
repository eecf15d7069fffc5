tosca_definitions_version: scarpia_1_1
# Written by `scarpia import`.
profile: "scarpia.kubernetes:1.34"

capability_types:
  Existence: {}

relationship_types:
  ComesAfter: {}

data_types:
  APIServiceCondition:
    properties:
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  APIServiceSpec:
    properties:
      caBundle: { type: string, required: false }
      group: { type: string, required: false }
      groupPriorityMinimum: { type: integer }
      insecureSkipTLSVerify: { type: boolean, required: false }
      service: { type: ServiceReference, required: false }
      version: { type: string, required: false }
      versionPriority: { type: integer }

  APIServiceStatus:
    properties:
      conditions: { type: list, entry_schema: { type: APIServiceCondition }, required: false }

  AWSElasticBlockStoreVolumeSource:
    properties:
      fsType: { type: string, required: false }
      partition: { type: integer, required: false }
      readOnly: { type: boolean, required: false }
      volumeID: { type: string }

  Affinity:
    properties:
      nodeAffinity: { type: NodeAffinity, required: false }
      podAffinity: { type: PodAffinity, required: false }
      podAntiAffinity: { type: PodAntiAffinity, required: false }

  AggregationRule:
    properties:
      clusterRoleSelectors: { type: list, entry_schema: { type: LabelSelector }, required: false }

  AllocatedDeviceStatus:
    properties:
      conditions: { type: list, entry_schema: { type: Condition }, required: false }
      data: { type: Any, required: false }
      device: { type: string, required: false }
      driver: { type: string, required: false }
      networkData: { type: NetworkDeviceData, required: false }
      pool: { type: string, required: false }
      shareID: { type: string, required: false }

  AllocationResult:
    properties:
      allocationTimestamp: { type: string, required: false }
      devices: { type: DeviceAllocationResult, required: false }
      nodeSelector: { type: NodeSelector, required: false }

  Any:
    properties: {}

  AppArmorProfile:
    properties:
      localhostProfile: { type: string, required: false }
      type: { type: string, validation: { $valid_values: [ $value, [ Localhost, RuntimeDefault, Unconfined ] ] } }

  AttachedVolume:
    properties:
      devicePath: { type: string, required: false }
      name: { type: string, required: false }

  AuditAnnotation:
    properties:
      key: { type: string }
      valueExpression: { type: string }

  AzureDiskVolumeSource:
    properties:
      cachingMode: { type: string, validation: { $valid_values: [ $value, [ None, ReadOnly, ReadWrite, "" ] ] }, required: false }
      diskName: { type: string }
      diskURI: { type: string }
      fsType: { type: string, required: false }
      kind: { type: string, validation: { $valid_values: [ $value, [ Dedicated, Managed, Shared, "" ] ] }, required: false }
      readOnly: { type: boolean, required: false }

  AzureFilePersistentVolumeSource:
    properties:
      readOnly: { type: boolean, required: false }
      secretName: { type: string }
      secretNamespace: { type: string, required: false }
      shareName: { type: string }

  AzureFileVolumeSource:
    properties:
      readOnly: { type: boolean, required: false }
      secretName: { type: string }
      shareName: { type: string }

  CELDeviceSelector:
    properties:
      expression: { type: string }

  CSIDriver.spec:
    derived_from: CSIDriverSpec
    properties:
      attachRequired: { mutability: immutable }
      volumeLifecycleModes: { mutability: immutable }

  CSIDriverSpec:
    properties:
      attachRequired: { type: boolean, required: false }
      fsGroupPolicy: { type: string, required: false }
      nodeAllocatableUpdatePeriodSeconds: { type: integer, required: false }
      podInfoOnMount: { type: boolean, required: false }
      requiresRepublish: { type: boolean, required: false }
      seLinuxMount: { type: boolean, required: false }
      storageCapacity: { type: boolean, required: false }
      tokenRequests: { type: list, entry_schema: { type: TokenRequest }, required: false }
      volumeLifecycleModes: { type: list, entry_schema: { type: string }, required: false }

  CSINodeDriver:
    properties:
      allocatable: { type: VolumeNodeResources, required: false }
      name: { type: string }
      nodeID: { type: string }
      topologyKeys: { type: list, entry_schema: { type: string }, required: false }

  CSINodeSpec:
    properties:
      drivers: { type: list, entry_schema: { type: CSINodeDriver } }

  CSIPersistentVolumeSource:
    properties:
      controllerExpandSecretRef: { type: SecretReference, required: false }
      controllerPublishSecretRef: { type: SecretReference, required: false }
      driver: { type: string }
      fsType: { type: string, required: false }
      nodeExpandSecretRef: { type: SecretReference, required: false }
      nodePublishSecretRef: { type: SecretReference, required: false }
      nodeStageSecretRef: { type: SecretReference, required: false }
      readOnly: { type: boolean, required: false }
      volumeAttributes: { type: map, entry_schema: { type: string }, required: false }
      volumeHandle: { type: string }

  CSIVolumeSource:
    properties:
      driver: { type: string }
      fsType: { type: string, required: false }
      nodePublishSecretRef: { type: LocalObjectReference, required: false }
      readOnly: { type: boolean, required: false }
      volumeAttributes: { type: map, entry_schema: { type: string }, required: false }

  Capabilities:
    properties:
      add: { type: list, entry_schema: { type: string }, required: false }
      drop: { type: list, entry_schema: { type: string }, required: false }

  CapacityRequestPolicy:
    properties:
      default: { type: Quantity, required: false }
      validRange: { type: CapacityRequestPolicyRange, required: false }
      validValues: { type: list, entry_schema: { type: Quantity }, required: false }

  CapacityRequestPolicyRange:
    properties:
      max: { type: Quantity, required: false }
      min: { type: Quantity }
      step: { type: Quantity, required: false }

  CapacityRequirements:
    properties:
      requests: { type: map, entry_schema: { type: Quantity }, required: false }

  CephFSPersistentVolumeSource:
    properties:
      monitors: { type: list, entry_schema: { type: string } }
      path: { type: string, required: false }
      readOnly: { type: boolean, required: false }
      secretFile: { type: string, required: false }
      secretRef: { type: SecretReference, required: false }
      user: { type: string, required: false }

  CephFSVolumeSource:
    properties:
      monitors: { type: list, entry_schema: { type: string } }
      path: { type: string, required: false }
      readOnly: { type: boolean, required: false }
      secretFile: { type: string, required: false }
      secretRef: { type: LocalObjectReference, required: false }
      user: { type: string, required: false }

  CertificateSigningRequestCondition:
    properties:
      lastTransitionTime: { type: string, required: false }
      lastUpdateTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  CertificateSigningRequestSpec:
    properties:
      expirationSeconds: { type: integer, required: false }
      extra: { type: map, entry_schema: { type: list, entry_schema: { type: string } }, required: false }
      groups: { type: list, entry_schema: { type: string }, required: false }
      request: { type: string }
      signerName: { type: string }
      uid: { type: string, required: false }
      usages: { type: list, entry_schema: { type: string, validation: { $valid_values: [ $value, [ any, "cert sign", "client auth", "code signing", "content commitment", "crl sign", "data encipherment", "decipher only", "digital signature", "email protection", "encipher only", "ipsec end system", "ipsec tunnel", "ipsec user", "key agreement", "key encipherment", "microsoft sgc", "netscape sgc", "ocsp signing", s/mime, "server auth", signing, timestamping ] ] } }, required: false }
      username: { type: string, required: false }

  CertificateSigningRequestStatus:
    properties:
      certificate: { type: string, required: false }
      conditions: { type: list, entry_schema: { type: CertificateSigningRequestCondition }, required: false }

  CinderPersistentVolumeSource:
    properties:
      fsType: { type: string, required: false }
      readOnly: { type: boolean, required: false }
      secretRef: { type: SecretReference, required: false }
      volumeID: { type: string }

  CinderVolumeSource:
    properties:
      fsType: { type: string, required: false }
      readOnly: { type: boolean, required: false }
      secretRef: { type: LocalObjectReference, required: false }
      volumeID: { type: string }

  ClientIPConfig:
    properties:
      timeoutSeconds: { type: integer, required: false }

  ClusterTrustBundleProjection:
    properties:
      labelSelector: { type: LabelSelector, required: false }
      name: { type: string, required: false }
      optional: { type: boolean, required: false }
      path: { type: string }
      signerName: { type: string, required: false }

  Condition:
    properties:
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      observedGeneration: { type: integer, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  ConfigMapEnvSource:
    properties:
      name: { type: string, required: false }
      optional: { type: boolean, required: false }

  ConfigMapKeySelector:
    properties:
      key: { type: string }
      name: { type: string, required: false }
      optional: { type: boolean, required: false }

  ConfigMapNodeConfigSource:
    properties:
      kubeletConfigKey: { type: string }
      name: { type: string }
      namespace: { type: string }
      resourceVersion: { type: string, required: false }
      uid: { type: string, required: false }

  ConfigMapProjection:
    properties:
      items: { type: list, entry_schema: { type: KeyToPath }, required: false }
      name: { type: string, required: false }
      optional: { type: boolean, required: false }

  ConfigMapVolumeSource:
    properties:
      defaultMode: { type: integer, required: false }
      items: { type: list, entry_schema: { type: KeyToPath }, required: false }
      name: { type: string, required: false }
      optional: { type: boolean, required: false }

  Container:
    properties:
      args: { type: list, entry_schema: { type: string }, required: false }
      command: { type: list, entry_schema: { type: string }, required: false }
      env: { type: list, entry_schema: { type: EnvVar }, required: false }
      envFrom: { type: list, entry_schema: { type: EnvFromSource }, required: false }
      image: { type: string, required: false }
      imagePullPolicy: { type: string, validation: { $valid_values: [ $value, [ Always, IfNotPresent, Never, "" ] ] }, required: false }
      lifecycle: { type: Lifecycle, required: false }
      livenessProbe: { type: Probe, required: false }
      name: { type: string }
      ports: { type: list, entry_schema: { type: ContainerPort }, required: false }
      readinessProbe: { type: Probe, required: false }
      resizePolicy: { type: list, entry_schema: { type: ContainerResizePolicy }, required: false }
      resources: { type: ResourceRequirements, required: false }
      restartPolicy: { type: string, required: false }
      restartPolicyRules: { type: list, entry_schema: { type: ContainerRestartRule }, required: false }
      securityContext: { type: SecurityContext, required: false }
      startupProbe: { type: Probe, required: false }
      stdin: { type: boolean, required: false }
      stdinOnce: { type: boolean, required: false }
      terminationMessagePath: { type: string, required: false }
      terminationMessagePolicy: { type: string, validation: { $valid_values: [ $value, [ FallbackToLogsOnError, File, "" ] ] }, required: false }
      tty: { type: boolean, required: false }
      volumeDevices: { type: list, entry_schema: { type: VolumeDevice }, required: false }
      volumeMounts: { type: list, entry_schema: { type: VolumeMount }, required: false }
      workingDir: { type: string, required: false }

  ContainerExtendedResourceRequest:
    properties:
      containerName: { type: string, required: false }
      requestName: { type: string, required: false }
      resourceName: { type: string, required: false }

  ContainerImage:
    properties:
      names: { type: list, entry_schema: { type: string }, required: false }
      sizeBytes: { type: integer, required: false }

  ContainerPort:
    properties:
      containerPort: { type: integer }
      hostIP: { type: string, required: false }
      hostPort: { type: integer, required: false }
      name: { type: string, required: false }
      protocol: { type: string, validation: { $valid_values: [ $value, [ SCTP, TCP, UDP, "" ] ] }, required: false }

  ContainerResizePolicy:
    properties:
      resourceName: { type: string }
      restartPolicy: { type: string }

  ContainerResourceMetricSource:
    properties:
      container: { type: string }
      name: { type: string }
      target: { type: MetricTarget }

  ContainerResourceMetricStatus:
    properties:
      container: { type: string, required: false }
      current: { type: MetricValueStatus, required: false }
      name: { type: string, required: false }

  ContainerRestartRule:
    properties:
      action: { type: string }
      exitCodes: { type: ContainerRestartRuleOnExitCodes, required: false }

  ContainerRestartRuleOnExitCodes:
    properties:
      operator: { type: string }
      values: { type: list, entry_schema: { type: integer }, required: false }

  ContainerState:
    properties:
      running: { type: ContainerStateRunning, required: false }
      terminated: { type: ContainerStateTerminated, required: false }
      waiting: { type: ContainerStateWaiting, required: false }

  ContainerStateRunning:
    properties:
      startedAt: { type: string, required: false }

  ContainerStateTerminated:
    properties:
      containerID: { type: string, required: false }
      exitCode: { type: integer, required: false }
      finishedAt: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      signal: { type: integer, required: false }
      startedAt: { type: string, required: false }

  ContainerStateWaiting:
    properties:
      message: { type: string, required: false }
      reason: { type: string, required: false }

  ContainerStatus:
    properties:
      allocatedResources: { type: map, entry_schema: { type: Quantity }, required: false }
      allocatedResourcesStatus: { type: list, entry_schema: { type: ResourceStatus }, required: false }
      containerID: { type: string, required: false }
      image: { type: string, required: false }
      imageID: { type: string, required: false }
      lastState: { type: ContainerState, required: false }
      name: { type: string, required: false }
      ready: { type: boolean, required: false }
      resources: { type: ResourceRequirements, required: false }
      restartCount: { type: integer, required: false }
      started: { type: boolean, required: false }
      state: { type: ContainerState, required: false }
      stopSignal: { type: string, validation: { $valid_values: [ $value, [ SIGABRT, SIGALRM, SIGBUS, SIGCHLD, SIGCLD, SIGCONT, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGIO, SIGIOT, SIGKILL, SIGPIPE, SIGPOLL, SIGPROF, SIGPWR, SIGQUIT, SIGRTMAX, SIGRTMAX-1, SIGRTMAX-10, SIGRTMAX-11, SIGRTMAX-12, SIGRTMAX-13, SIGRTMAX-14, SIGRTMAX-2, SIGRTMAX-3, SIGRTMAX-4, SIGRTMAX-5, SIGRTMAX-6, SIGRTMAX-7, SIGRTMAX-8, SIGRTMAX-9, SIGRTMIN, "SIGRTMIN+1", "SIGRTMIN+10", "SIGRTMIN+11", "SIGRTMIN+12", "SIGRTMIN+13", "SIGRTMIN+14", "SIGRTMIN+15", "SIGRTMIN+2", "SIGRTMIN+3", "SIGRTMIN+4", "SIGRTMIN+5", "SIGRTMIN+6", "SIGRTMIN+7", "SIGRTMIN+8", "SIGRTMIN+9", SIGSEGV, SIGSTKFLT, SIGSTOP, SIGSYS, SIGTERM, SIGTRAP, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGUSR1, SIGUSR2, SIGVTALRM, SIGWINCH, SIGXCPU, SIGXFSZ, "" ] ] }, required: false }
      user: { type: ContainerUser, required: false }
      volumeMounts: { type: list, entry_schema: { type: VolumeMountStatus }, required: false }

  ContainerUser:
    properties:
      linux: { type: LinuxContainerUser, required: false }

  Counter:
    properties:
      value: { type: Quantity }

  CounterSet:
    properties:
      counters: { type: map, entry_schema: { type: Counter } }
      name: { type: string }

  CronJobSpec:
    properties:
      concurrencyPolicy: { type: string, validation: { $valid_values: [ $value, [ Allow, Forbid, Replace, "" ] ] }, required: false }
      failedJobsHistoryLimit: { type: integer, required: false }
      jobTemplate: { type: JobTemplateSpec }
      schedule: { type: string }
      startingDeadlineSeconds: { type: integer, required: false }
      successfulJobsHistoryLimit: { type: integer, required: false }
      suspend: { type: boolean, required: false }
      timeZone: { type: string, required: false }

  CronJobStatus:
    properties:
      active: { type: list, entry_schema: { type: ObjectReference }, required: false }
      lastScheduleTime: { type: string, required: false }
      lastSuccessfulTime: { type: string, required: false }

  CrossVersionObjectReference:
    properties:
      apiVersion: { type: string, required: false }
      kind: { type: string }
      name: { type: string }

  CustomResourceColumnDefinition:
    properties:
      description: { type: string, required: false }
      format: { type: string, required: false }
      jsonPath: { type: string }
      name: { type: string }
      priority: { type: integer, required: false }
      type: { type: string }

  CustomResourceConversion:
    properties:
      strategy: { type: string }
      webhook: { type: WebhookConversion, required: false }

  CustomResourceDefinition.spec:
    derived_from: CustomResourceDefinitionSpec
    properties:
      scope: { mutability: immutable }

  CustomResourceDefinitionCondition:
    properties:
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  CustomResourceDefinitionNames:
    properties:
      categories: { type: list, entry_schema: { type: string }, required: false }
      kind: { type: string }
      listKind: { type: string, required: false }
      plural: { type: string }
      shortNames: { type: list, entry_schema: { type: string }, required: false }
      singular: { type: string, required: false }

  CustomResourceDefinitionSpec:
    properties:
      conversion: { type: CustomResourceConversion, required: false }
      group: { type: string }
      names: { type: CustomResourceDefinitionNames }
      preserveUnknownFields: { type: boolean, required: false }
      scope: { type: string }
      versions: { type: list, entry_schema: { type: CustomResourceDefinitionVersion } }

  CustomResourceDefinitionStatus:
    properties:
      acceptedNames: { type: CustomResourceDefinitionNames, required: false }
      conditions: { type: list, entry_schema: { type: CustomResourceDefinitionCondition }, required: false }
      storedVersions: { type: list, entry_schema: { type: string }, required: false }

  CustomResourceDefinitionVersion:
    properties:
      additionalPrinterColumns: { type: list, entry_schema: { type: CustomResourceColumnDefinition }, required: false }
      deprecated: { type: boolean, required: false }
      deprecationWarning: { type: string, required: false }
      name: { type: string }
      schema: { type: CustomResourceValidation, required: false }
      selectableFields: { type: list, entry_schema: { type: SelectableField }, required: false }
      served: { type: boolean, required: false }
      storage: { type: boolean, required: false }
      subresources: { type: CustomResourceSubresources, required: false }

  CustomResourceSubresourceScale:
    properties:
      labelSelectorPath: { type: string, required: false }
      specReplicasPath: { type: string }
      statusReplicasPath: { type: string }

  CustomResourceSubresources:
    properties:
      scale: { type: CustomResourceSubresourceScale, required: false }
      status: { type: Any, required: false }

  CustomResourceValidation:
    properties:
      openAPIV3Schema: { type: Any, required: false }

  DaemonEndpoint:
    properties:
      Port: { type: integer, required: false }

  DaemonSet.spec:
    derived_from: DaemonSetSpec
    properties:
      selector: { mutability: immutable }

  DaemonSetCondition:
    properties:
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  DaemonSetSpec:
    properties:
      minReadySeconds: { type: integer, required: false }
      revisionHistoryLimit: { type: integer, required: false }
      selector: { type: LabelSelector }
      template: { type: PodTemplateSpec }
      updateStrategy: { type: DaemonSetUpdateStrategy, required: false }

  DaemonSetStatus:
    properties:
      collisionCount: { type: integer, required: false }
      conditions: { type: list, entry_schema: { type: DaemonSetCondition }, required: false }
      currentNumberScheduled: { type: integer, required: false }
      desiredNumberScheduled: { type: integer, required: false }
      numberAvailable: { type: integer, required: false }
      numberMisscheduled: { type: integer, required: false }
      numberReady: { type: integer, required: false }
      numberUnavailable: { type: integer, required: false }
      observedGeneration: { type: integer, required: false }
      updatedNumberScheduled: { type: integer, required: false }

  DaemonSetUpdateStrategy:
    properties:
      rollingUpdate: { type: RollingUpdateDaemonSet, required: false }
      type: { type: string, validation: { $valid_values: [ $value, [ OnDelete, RollingUpdate, "" ] ] }, required: false }

  Deployment.spec:
    derived_from: DeploymentSpec
    properties:
      selector: { mutability: immutable }

  DeploymentCondition:
    properties:
      lastTransitionTime: { type: string, required: false }
      lastUpdateTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  DeploymentSpec:
    properties:
      minReadySeconds: { type: integer, required: false }
      paused: { type: boolean, required: false }
      progressDeadlineSeconds: { type: integer, required: false }
      replicas: { type: integer, required: false }
      revisionHistoryLimit: { type: integer, required: false }
      selector: { type: LabelSelector }
      strategy: { type: DeploymentStrategy, required: false }
      template: { type: PodTemplateSpec }

  DeploymentStatus:
    properties:
      availableReplicas: { type: integer, required: false }
      collisionCount: { type: integer, required: false }
      conditions: { type: list, entry_schema: { type: DeploymentCondition }, required: false }
      observedGeneration: { type: integer, required: false }
      readyReplicas: { type: integer, required: false }
      replicas: { type: integer, required: false }
      terminatingReplicas: { type: integer, required: false }
      unavailableReplicas: { type: integer, required: false }
      updatedReplicas: { type: integer, required: false }

  DeploymentStrategy:
    properties:
      rollingUpdate: { type: RollingUpdateDeployment, required: false }
      type: { type: string, validation: { $valid_values: [ $value, [ Recreate, RollingUpdate, "" ] ] }, required: false }

  Device:
    properties:
      allNodes: { type: boolean, required: false }
      allowMultipleAllocations: { type: boolean, required: false }
      attributes: { type: map, entry_schema: { type: DeviceAttribute }, required: false }
      bindingConditions: { type: list, entry_schema: { type: string }, required: false }
      bindingFailureConditions: { type: list, entry_schema: { type: string }, required: false }
      bindsToNode: { type: boolean, required: false }
      capacity: { type: map, entry_schema: { type: DeviceCapacity }, required: false }
      consumesCounters: { type: list, entry_schema: { type: DeviceCounterConsumption }, required: false }
      name: { type: string }
      nodeName: { type: string, required: false }
      nodeSelector: { type: NodeSelector, required: false }
      taints: { type: list, entry_schema: { type: DeviceTaint }, required: false }

  DeviceAllocationConfiguration:
    properties:
      opaque: { type: OpaqueDeviceConfiguration, required: false }
      requests: { type: list, entry_schema: { type: string }, required: false }
      source: { type: string, required: false }

  DeviceAllocationResult:
    properties:
      config: { type: list, entry_schema: { type: DeviceAllocationConfiguration }, required: false }
      results: { type: list, entry_schema: { type: DeviceRequestAllocationResult }, required: false }

  DeviceAttribute:
    properties:
      bool: { type: boolean, required: false }
      int: { type: integer, required: false }
      string: { type: string, required: false }
      version: { type: string, required: false }

  DeviceCapacity:
    properties:
      requestPolicy: { type: CapacityRequestPolicy, required: false }
      value: { type: Quantity }

  DeviceClaim:
    properties:
      config: { type: list, entry_schema: { type: DeviceClaimConfiguration }, required: false }
      constraints: { type: list, entry_schema: { type: DeviceConstraint }, required: false }
      requests: { type: list, entry_schema: { type: DeviceRequest }, required: false }

  DeviceClaimConfiguration:
    properties:
      opaque: { type: OpaqueDeviceConfiguration, required: false }
      requests: { type: list, entry_schema: { type: string }, required: false }

  DeviceClassConfiguration:
    properties:
      opaque: { type: OpaqueDeviceConfiguration, required: false }

  DeviceClassSpec:
    properties:
      config: { type: list, entry_schema: { type: DeviceClassConfiguration }, required: false }
      extendedResourceName: { type: string, required: false }
      selectors: { type: list, entry_schema: { type: DeviceSelector }, required: false }

  DeviceConstraint:
    properties:
      distinctAttribute: { type: string, required: false }
      matchAttribute: { type: string, required: false }
      requests: { type: list, entry_schema: { type: string }, required: false }

  DeviceCounterConsumption:
    properties:
      counterSet: { type: string }
      counters: { type: map, entry_schema: { type: Counter } }

  DeviceRequest:
    properties:
      exactly: { type: ExactDeviceRequest, required: false }
      firstAvailable: { type: list, entry_schema: { type: DeviceSubRequest }, required: false }
      name: { type: string }

  DeviceRequestAllocationResult:
    properties:
      adminAccess: { type: boolean, required: false }
      bindingConditions: { type: list, entry_schema: { type: string }, required: false }
      bindingFailureConditions: { type: list, entry_schema: { type: string }, required: false }
      consumedCapacity: { type: map, entry_schema: { type: Quantity }, required: false }
      device: { type: string, required: false }
      driver: { type: string, required: false }
      pool: { type: string, required: false }
      request: { type: string, required: false }
      shareID: { type: string, required: false }
      tolerations: { type: list, entry_schema: { type: DeviceToleration }, required: false }

  DeviceSelector:
    properties:
      cel: { type: CELDeviceSelector, required: false }

  DeviceSubRequest:
    properties:
      allocationMode: { type: string, required: false }
      capacity: { type: CapacityRequirements, required: false }
      count: { type: integer, required: false }
      deviceClassName: { type: string }
      name: { type: string }
      selectors: { type: list, entry_schema: { type: DeviceSelector }, required: false }
      tolerations: { type: list, entry_schema: { type: DeviceToleration }, required: false }

  DeviceTaint:
    properties:
      effect: { type: string, validation: { $valid_values: [ $value, [ NoExecute, NoSchedule ] ] } }
      key: { type: string }
      timeAdded: { type: string, required: false }
      value: { type: string, required: false }

  DeviceToleration:
    properties:
      effect: { type: string, validation: { $valid_values: [ $value, [ NoExecute, NoSchedule, "" ] ] }, required: false }
      key: { type: string, required: false }
      operator: { type: string, validation: { $valid_values: [ $value, [ Equal, Exists, "" ] ] }, required: false }
      tolerationSeconds: { type: integer, required: false }
      value: { type: string, required: false }

  DownwardAPIProjection:
    properties:
      items: { type: list, entry_schema: { type: DownwardAPIVolumeFile }, required: false }

  DownwardAPIVolumeFile:
    properties:
      fieldRef: { type: ObjectFieldSelector, required: false }
      mode: { type: integer, required: false }
      path: { type: string }
      resourceFieldRef: { type: ResourceFieldSelector, required: false }

  DownwardAPIVolumeSource:
    properties:
      defaultMode: { type: integer, required: false }
      items: { type: list, entry_schema: { type: DownwardAPIVolumeFile }, required: false }

  EmptyDirVolumeSource:
    properties:
      medium: { type: string, required: false }
      sizeLimit: { type: Quantity, required: false }

  Endpoint:
    properties:
      addresses: { type: list, entry_schema: { type: string } }
      conditions: { type: EndpointConditions, required: false }
      deprecatedTopology: { type: map, entry_schema: { type: string }, required: false }
      hints: { type: EndpointHints, required: false }
      hostname: { type: string, required: false }
      nodeName: { type: string, required: false }
      targetRef: { type: ObjectReference, required: false }
      zone: { type: string, required: false }

  EndpointAddress:
    properties:
      hostname: { type: string, required: false }
      ip: { type: string }
      nodeName: { type: string, required: false }
      targetRef: { type: ObjectReference, required: false }

  EndpointConditions:
    properties:
      ready: { type: boolean, required: false }
      serving: { type: boolean, required: false }
      terminating: { type: boolean, required: false }

  EndpointHints:
    properties:
      forNodes: { type: list, entry_schema: { type: ForNode }, required: false }
      forZones: { type: list, entry_schema: { type: ForZone }, required: false }

  EndpointPort:
    properties:
      appProtocol: { type: string, required: false }
      name: { type: string, required: false }
      port: { type: integer, required: false }
      protocol: { type: string, validation: { $valid_values: [ $value, [ SCTP, TCP, UDP, "" ] ] }, required: false }

  EndpointPort2:
    properties:
      appProtocol: { type: string, required: false }
      name: { type: string, required: false }
      port: { type: integer }
      protocol: { type: string, validation: { $valid_values: [ $value, [ SCTP, TCP, UDP, "" ] ] }, required: false }

  EndpointSubset:
    properties:
      addresses: { type: list, entry_schema: { type: EndpointAddress }, required: false }
      notReadyAddresses: { type: list, entry_schema: { type: EndpointAddress }, required: false }
      ports: { type: list, entry_schema: { type: EndpointPort2 }, required: false }

  EnvFromSource:
    properties:
      configMapRef: { type: ConfigMapEnvSource, required: false }
      prefix: { type: string, required: false }
      secretRef: { type: SecretEnvSource, required: false }

  EnvVar:
    properties:
      name: { type: string }
      value: { type: string, required: false }
      valueFrom: { type: EnvVarSource, required: false }

  EnvVarSource:
    properties:
      configMapKeyRef: { type: ConfigMapKeySelector, required: false }
      fieldRef: { type: ObjectFieldSelector, required: false }
      fileKeyRef: { type: FileKeySelector, required: false }
      resourceFieldRef: { type: ResourceFieldSelector, required: false }
      secretKeyRef: { type: SecretKeySelector, required: false }

  EphemeralContainer:
    properties:
      args: { type: list, entry_schema: { type: string }, required: false }
      command: { type: list, entry_schema: { type: string }, required: false }
      env: { type: list, entry_schema: { type: EnvVar }, required: false }
      envFrom: { type: list, entry_schema: { type: EnvFromSource }, required: false }
      image: { type: string, required: false }
      imagePullPolicy: { type: string, validation: { $valid_values: [ $value, [ Always, IfNotPresent, Never, "" ] ] }, required: false }
      lifecycle: { type: Lifecycle, required: false }
      livenessProbe: { type: Probe, required: false }
      name: { type: string }
      ports: { type: list, entry_schema: { type: ContainerPort }, required: false }
      readinessProbe: { type: Probe, required: false }
      resizePolicy: { type: list, entry_schema: { type: ContainerResizePolicy }, required: false }
      resources: { type: ResourceRequirements, required: false }
      restartPolicy: { type: string, required: false }
      restartPolicyRules: { type: list, entry_schema: { type: ContainerRestartRule }, required: false }
      securityContext: { type: SecurityContext, required: false }
      startupProbe: { type: Probe, required: false }
      stdin: { type: boolean, required: false }
      stdinOnce: { type: boolean, required: false }
      targetContainerName: { type: string, required: false }
      terminationMessagePath: { type: string, required: false }
      terminationMessagePolicy: { type: string, validation: { $valid_values: [ $value, [ FallbackToLogsOnError, File, "" ] ] }, required: false }
      tty: { type: boolean, required: false }
      volumeDevices: { type: list, entry_schema: { type: VolumeDevice }, required: false }
      volumeMounts: { type: list, entry_schema: { type: VolumeMount }, required: false }
      workingDir: { type: string, required: false }

  EphemeralVolumeSource:
    properties:
      volumeClaimTemplate: { type: PersistentVolumeClaimTemplate, required: false }

  EventSeries:
    properties:
      count: { type: integer, required: false }
      lastObservedTime: { type: string, required: false }

  EventSeries2:
    properties:
      count: { type: integer }
      lastObservedTime: { type: string }

  EventSource:
    properties:
      component: { type: string, required: false }
      host: { type: string, required: false }

  ExactDeviceRequest:
    properties:
      adminAccess: { type: boolean, required: false }
      allocationMode: { type: string, required: false }
      capacity: { type: CapacityRequirements, required: false }
      count: { type: integer, required: false }
      deviceClassName: { type: string }
      selectors: { type: list, entry_schema: { type: DeviceSelector }, required: false }
      tolerations: { type: list, entry_schema: { type: DeviceToleration }, required: false }

  ExecAction:
    properties:
      command: { type: list, entry_schema: { type: string }, required: false }

  ExemptPriorityLevelConfiguration:
    properties:
      lendablePercent: { type: integer, required: false }
      nominalConcurrencyShares: { type: integer, required: false }

  ExpressionWarning:
    properties:
      fieldRef: { type: string, required: false }
      warning: { type: string, required: false }

  ExternalMetricSource:
    properties:
      metric: { type: MetricIdentifier }
      target: { type: MetricTarget }

  ExternalMetricStatus:
    properties:
      current: { type: MetricValueStatus, required: false }
      metric: { type: MetricIdentifier, required: false }

  FCVolumeSource:
    properties:
      fsType: { type: string, required: false }
      lun: { type: integer, required: false }
      readOnly: { type: boolean, required: false }
      targetWWNs: { type: list, entry_schema: { type: string }, required: false }
      wwids: { type: list, entry_schema: { type: string }, required: false }

  FileKeySelector:
    properties:
      key: { type: string }
      optional: { type: boolean, required: false }
      path: { type: string }
      volumeName: { type: string }

  FlexPersistentVolumeSource:
    properties:
      driver: { type: string }
      fsType: { type: string, required: false }
      options: { type: map, entry_schema: { type: string }, required: false }
      readOnly: { type: boolean, required: false }
      secretRef: { type: SecretReference, required: false }

  FlexVolumeSource:
    properties:
      driver: { type: string }
      fsType: { type: string, required: false }
      options: { type: map, entry_schema: { type: string }, required: false }
      readOnly: { type: boolean, required: false }
      secretRef: { type: LocalObjectReference, required: false }

  FlockerVolumeSource:
    properties:
      datasetName: { type: string, required: false }
      datasetUUID: { type: string, required: false }

  FlowDistinguisherMethod:
    properties:
      type: { type: string }

  FlowSchemaCondition:
    properties:
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  FlowSchemaSpec:
    properties:
      distinguisherMethod: { type: FlowDistinguisherMethod, required: false }
      matchingPrecedence: { type: integer, required: false }
      priorityLevelConfiguration: { type: PriorityLevelConfigurationReference }
      rules: { type: list, entry_schema: { type: PolicyRulesWithSubjects }, required: false }

  FlowSchemaStatus:
    properties:
      conditions: { type: list, entry_schema: { type: FlowSchemaCondition }, required: false }

  ForNode:
    properties:
      name: { type: string }

  ForZone:
    properties:
      name: { type: string }

  GCEPersistentDiskVolumeSource:
    properties:
      fsType: { type: string, required: false }
      partition: { type: integer, required: false }
      pdName: { type: string }
      readOnly: { type: boolean, required: false }

  GRPCAction:
    properties:
      port: { type: integer }
      service: { type: string, required: false }

  GitRepoVolumeSource:
    properties:
      directory: { type: string, required: false }
      repository: { type: string }
      revision: { type: string, required: false }

  GlusterfsPersistentVolumeSource:
    properties:
      endpoints: { type: string }
      endpointsNamespace: { type: string, required: false }
      path: { type: string }
      readOnly: { type: boolean, required: false }

  GlusterfsVolumeSource:
    properties:
      endpoints: { type: string }
      path: { type: string }
      readOnly: { type: boolean, required: false }

  GroupSubject:
    properties:
      name: { type: string }

  HPAScalingPolicy:
    properties:
      periodSeconds: { type: integer }
      type: { type: string }
      value: { type: integer }

  HPAScalingRules:
    properties:
      policies: { type: list, entry_schema: { type: HPAScalingPolicy }, required: false }
      selectPolicy: { type: string, required: false }
      stabilizationWindowSeconds: { type: integer, required: false }
      tolerance: { type: Quantity, required: false }

  HTTPGetAction:
    properties:
      host: { type: string, required: false }
      httpHeaders: { type: list, entry_schema: { type: HTTPHeader }, required: false }
      path: { type: string, required: false }
      port: { type: IntOrString }
      scheme: { type: string, validation: { $valid_values: [ $value, [ HTTP, HTTPS, "" ] ] }, required: false }

  HTTPHeader:
    properties:
      name: { type: string }
      value: { type: string }

  HTTPIngressPath:
    properties:
      backend: { type: IngressBackend }
      path: { type: string, required: false }
      pathType: { type: string, validation: { $valid_values: [ $value, [ Exact, ImplementationSpecific, Prefix ] ] } }

  HTTPIngressRuleValue:
    properties:
      paths: { type: list, entry_schema: { type: HTTPIngressPath } }

  HorizontalPodAutoscalerBehavior:
    properties:
      scaleDown: { type: HPAScalingRules, required: false }
      scaleUp: { type: HPAScalingRules, required: false }

  HorizontalPodAutoscalerCondition:
    properties:
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  HorizontalPodAutoscalerSpec:
    properties:
      behavior: { type: HorizontalPodAutoscalerBehavior, required: false }
      maxReplicas: { type: integer }
      metrics: { type: list, entry_schema: { type: MetricSpec }, required: false }
      minReplicas: { type: integer, required: false }
      scaleTargetRef: { type: CrossVersionObjectReference }

  HorizontalPodAutoscalerStatus:
    properties:
      conditions: { type: list, entry_schema: { type: HorizontalPodAutoscalerCondition }, required: false }
      currentMetrics: { type: list, entry_schema: { type: MetricStatus }, required: false }
      currentReplicas: { type: integer, required: false }
      desiredReplicas: { type: integer, required: false }
      lastScaleTime: { type: string, required: false }
      observedGeneration: { type: integer, required: false }

  HostAlias:
    properties:
      hostnames: { type: list, entry_schema: { type: string }, required: false }
      ip: { type: string }

  HostIP:
    properties:
      ip: { type: string, required: false }

  HostPathVolumeSource:
    properties:
      path: { type: string }
      type: { type: string, validation: { $valid_values: [ $value, [ "", BlockDevice, CharDevice, Directory, DirectoryOrCreate, File, FileOrCreate, Socket ] ] }, required: false }

  IPAddress.spec:
    derived_from: IPAddressSpec
    properties:
      parentRef: { mutability: immutable }

  IPAddressSpec:
    properties:
      parentRef: { type: ParentReference }

  IPBlock:
    properties:
      cidr: { type: string }
      except: { type: list, entry_schema: { type: string }, required: false }

  ISCSIPersistentVolumeSource:
    properties:
      chapAuthDiscovery: { type: boolean, required: false }
      chapAuthSession: { type: boolean, required: false }
      fsType: { type: string, required: false }
      initiatorName: { type: string, required: false }
      iqn: { type: string }
      iscsiInterface: { type: string, required: false }
      lun: { type: integer }
      portals: { type: list, entry_schema: { type: string }, required: false }
      readOnly: { type: boolean, required: false }
      secretRef: { type: SecretReference, required: false }
      targetPortal: { type: string }

  ISCSIVolumeSource:
    properties:
      chapAuthDiscovery: { type: boolean, required: false }
      chapAuthSession: { type: boolean, required: false }
      fsType: { type: string, required: false }
      initiatorName: { type: string, required: false }
      iqn: { type: string }
      iscsiInterface: { type: string, required: false }
      lun: { type: integer }
      portals: { type: list, entry_schema: { type: string }, required: false }
      readOnly: { type: boolean, required: false }
      secretRef: { type: LocalObjectReference, required: false }
      targetPortal: { type: string }

  ImageVolumeSource:
    properties:
      pullPolicy: { type: string, validation: { $valid_values: [ $value, [ Always, IfNotPresent, Never, "" ] ] }, required: false }
      reference: { type: string, required: false }

  IngressBackend:
    properties:
      resource: { type: TypedLocalObjectReference, required: false }
      service: { type: IngressServiceBackend, required: false }

  IngressClass.spec:
    derived_from: IngressClassSpec
    properties:
      controller: { mutability: immutable }

  IngressClassParametersReference:
    properties:
      apiGroup: { type: string, required: false }
      kind: { type: string }
      name: { type: string }
      namespace: { type: string, required: false }
      scope: { type: string, required: false }

  IngressClassSpec:
    properties:
      controller: { type: string, required: false }
      parameters: { type: IngressClassParametersReference, required: false }

  IngressLoadBalancerIngress:
    properties:
      hostname: { type: string, required: false }
      ip: { type: string, required: false }
      ports: { type: list, entry_schema: { type: IngressPortStatus }, required: false }

  IngressLoadBalancerStatus:
    properties:
      ingress: { type: list, entry_schema: { type: IngressLoadBalancerIngress }, required: false }

  IngressPortStatus:
    properties:
      error: { type: string, required: false }
      port: { type: integer, required: false }
      protocol: { type: string, validation: { $valid_values: [ $value, [ SCTP, TCP, UDP, "" ] ] }, required: false }

  IngressRule:
    properties:
      host: { type: string, required: false }
      http: { type: HTTPIngressRuleValue, required: false }

  IngressServiceBackend:
    properties:
      name: { type: string }
      port: { type: ServiceBackendPort, required: false }

  IngressSpec:
    properties:
      defaultBackend: { type: IngressBackend, required: false }
      ingressClassName: { type: string, required: false }
      rules: { type: list, entry_schema: { type: IngressRule }, required: false }
      tls: { type: list, entry_schema: { type: IngressTLS }, required: false }

  IngressStatus:
    properties:
      loadBalancer: { type: IngressLoadBalancerStatus, required: false }

  IngressTLS:
    properties:
      hosts: { type: list, entry_schema: { type: string }, required: false }
      secretName: { type: string, required: false }

  IntOrString:
    properties: {}

  Job.spec:
    derived_from: JobSpec
    properties:
      backoffLimitPerIndex: { mutability: immutable }
      completionMode: { mutability: immutable }
      completions: { mutability: immutable }
      managedBy: { mutability: immutable }
      podFailurePolicy: { mutability: immutable }
      selector: { mutability: immutable }
      successPolicy: { mutability: immutable }
      template: { mutability: immutable }

  JobCondition:
    properties:
      lastProbeTime: { type: string, required: false }
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  JobSpec:
    properties:
      activeDeadlineSeconds: { type: integer, required: false }
      backoffLimit: { type: integer, required: false }
      backoffLimitPerIndex: { type: integer, required: false }
      completionMode: { type: string, validation: { $valid_values: [ $value, [ Indexed, NonIndexed, "" ] ] }, required: false }
      completions: { type: integer, required: false }
      managedBy: { type: string, required: false }
      manualSelector: { type: boolean, required: false }
      maxFailedIndexes: { type: integer, required: false }
      parallelism: { type: integer, required: false }
      podFailurePolicy: { type: PodFailurePolicy, required: false }
      podReplacementPolicy: { type: string, validation: { $valid_values: [ $value, [ Failed, TerminatingOrFailed, "" ] ] }, required: false }
      selector: { type: LabelSelector, required: false }
      successPolicy: { type: SuccessPolicy, required: false }
      suspend: { type: boolean, required: false }
      template: { type: PodTemplateSpec }
      ttlSecondsAfterFinished: { type: integer, required: false }

  JobStatus:
    properties:
      active: { type: integer, required: false }
      completedIndexes: { type: string, required: false }
      completionTime: { type: string, required: false }
      conditions: { type: list, entry_schema: { type: JobCondition }, required: false }
      failed: { type: integer, required: false }
      failedIndexes: { type: string, required: false }
      ready: { type: integer, required: false }
      startTime: { type: string, required: false }
      succeeded: { type: integer, required: false }
      terminating: { type: integer, required: false }
      uncountedTerminatedPods: { type: UncountedTerminatedPods, required: false }

  JobTemplateSpec:
    properties:
      metadata: { type: ObjectMeta, required: false }
      spec: { type: JobSpec, required: false }

  KeyToPath:
    properties:
      key: { type: string }
      mode: { type: integer, required: false }
      path: { type: string }

  LabelSelector:
    properties:
      matchExpressions: { type: list, entry_schema: { type: LabelSelectorRequirement }, required: false }
      matchLabels: { type: map, entry_schema: { type: string }, required: false }

  LabelSelectorRequirement:
    properties:
      key: { type: string }
      operator: { type: string }
      values: { type: list, entry_schema: { type: string }, required: false }

  LeaseSpec:
    properties:
      acquireTime: { type: string, required: false }
      holderIdentity: { type: string, required: false }
      leaseDurationSeconds: { type: integer, required: false }
      leaseTransitions: { type: integer, required: false }
      preferredHolder: { type: string, required: false }
      renewTime: { type: string, required: false }
      strategy: { type: string, required: false }

  Lifecycle:
    properties:
      postStart: { type: LifecycleHandler, required: false }
      preStop: { type: LifecycleHandler, required: false }
      stopSignal: { type: string, validation: { $valid_values: [ $value, [ SIGABRT, SIGALRM, SIGBUS, SIGCHLD, SIGCLD, SIGCONT, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGIO, SIGIOT, SIGKILL, SIGPIPE, SIGPOLL, SIGPROF, SIGPWR, SIGQUIT, SIGRTMAX, SIGRTMAX-1, SIGRTMAX-10, SIGRTMAX-11, SIGRTMAX-12, SIGRTMAX-13, SIGRTMAX-14, SIGRTMAX-2, SIGRTMAX-3, SIGRTMAX-4, SIGRTMAX-5, SIGRTMAX-6, SIGRTMAX-7, SIGRTMAX-8, SIGRTMAX-9, SIGRTMIN, "SIGRTMIN+1", "SIGRTMIN+10", "SIGRTMIN+11", "SIGRTMIN+12", "SIGRTMIN+13", "SIGRTMIN+14", "SIGRTMIN+15", "SIGRTMIN+2", "SIGRTMIN+3", "SIGRTMIN+4", "SIGRTMIN+5", "SIGRTMIN+6", "SIGRTMIN+7", "SIGRTMIN+8", "SIGRTMIN+9", SIGSEGV, SIGSTKFLT, SIGSTOP, SIGSYS, SIGTERM, SIGTRAP, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGUSR1, SIGUSR2, SIGVTALRM, SIGWINCH, SIGXCPU, SIGXFSZ, "" ] ] }, required: false }

  LifecycleHandler:
    properties:
      exec: { type: ExecAction, required: false }
      httpGet: { type: HTTPGetAction, required: false }
      sleep: { type: SleepAction, required: false }
      tcpSocket: { type: TCPSocketAction, required: false }

  LimitRangeItem:
    properties:
      default: { type: map, entry_schema: { type: Quantity }, required: false }
      defaultRequest: { type: map, entry_schema: { type: Quantity }, required: false }
      max: { type: map, entry_schema: { type: Quantity }, required: false }
      maxLimitRequestRatio: { type: map, entry_schema: { type: Quantity }, required: false }
      min: { type: map, entry_schema: { type: Quantity }, required: false }
      type: { type: string }

  LimitRangeSpec:
    properties:
      limits: { type: list, entry_schema: { type: LimitRangeItem } }

  LimitResponse:
    properties:
      queuing: { type: QueuingConfiguration, required: false }
      type: { type: string }

  LimitedPriorityLevelConfiguration:
    properties:
      borrowingLimitPercent: { type: integer, required: false }
      lendablePercent: { type: integer, required: false }
      limitResponse: { type: LimitResponse, required: false }
      nominalConcurrencyShares: { type: integer, required: false }

  LinuxContainerUser:
    properties:
      gid: { type: integer, required: false }
      supplementalGroups: { type: list, entry_schema: { type: integer }, required: false }
      uid: { type: integer, required: false }

  LoadBalancerIngress:
    properties:
      hostname: { type: string, required: false }
      ip: { type: string, required: false }
      ipMode: { type: string, required: false }
      ports: { type: list, entry_schema: { type: PortStatus }, required: false }

  LoadBalancerStatus:
    properties:
      ingress: { type: list, entry_schema: { type: LoadBalancerIngress }, required: false }

  LocalObjectReference:
    properties:
      name: { type: string, required: false }

  LocalVolumeSource:
    properties:
      fsType: { type: string, required: false }
      path: { type: string }

  ManagedFieldsEntry:
    properties:
      apiVersion: { type: string, required: false }
      fieldsType: { type: string, required: false }
      fieldsV1: { type: Any, required: false }
      manager: { type: string, required: false }
      operation: { type: string, required: false }
      subresource: { type: string, required: false }
      time: { type: string, required: false }

  MatchCondition:
    properties:
      expression: { type: string }
      name: { type: string }

  MatchResources:
    properties:
      excludeResourceRules: { type: list, entry_schema: { type: NamedRuleWithOperations }, required: false }
      matchPolicy: { type: string, validation: { $valid_values: [ $value, [ Equivalent, Exact, "" ] ] }, required: false }
      namespaceSelector: { type: LabelSelector, required: false }
      objectSelector: { type: LabelSelector, required: false }
      resourceRules: { type: list, entry_schema: { type: NamedRuleWithOperations }, required: false }

  MetricIdentifier:
    properties:
      name: { type: string }
      selector: { type: LabelSelector, required: false }

  MetricSpec:
    properties:
      containerResource: { type: ContainerResourceMetricSource, required: false }
      external: { type: ExternalMetricSource, required: false }
      object: { type: ObjectMetricSource, required: false }
      pods: { type: PodsMetricSource, required: false }
      resource: { type: ResourceMetricSource, required: false }
      type: { type: string }

  MetricStatus:
    properties:
      containerResource: { type: ContainerResourceMetricStatus, required: false }
      external: { type: ExternalMetricStatus, required: false }
      object: { type: ObjectMetricStatus, required: false }
      pods: { type: PodsMetricStatus, required: false }
      resource: { type: ResourceMetricStatus, required: false }
      type: { type: string, required: false }

  MetricTarget:
    properties:
      averageUtilization: { type: integer, required: false }
      averageValue: { type: Quantity, required: false }
      type: { type: string }
      value: { type: Quantity, required: false }

  MetricValueStatus:
    properties:
      averageUtilization: { type: integer, required: false }
      averageValue: { type: Quantity, required: false }
      value: { type: Quantity, required: false }

  ModifyVolumeStatus:
    properties:
      status: { type: string, validation: { $valid_values: [ $value, [ InProgress, Infeasible, Pending ] ] } }
      targetVolumeAttributesClassName: { type: string, required: false }

  MutatingWebhook:
    properties:
      admissionReviewVersions: { type: list, entry_schema: { type: string } }
      clientConfig: { type: WebhookClientConfig2 }
      failurePolicy: { type: string, validation: { $valid_values: [ $value, [ Fail, Ignore, "" ] ] }, required: false }
      matchConditions: { type: list, entry_schema: { type: MatchCondition }, required: false }
      matchPolicy: { type: string, validation: { $valid_values: [ $value, [ Equivalent, Exact, "" ] ] }, required: false }
      name: { type: string }
      namespaceSelector: { type: LabelSelector, required: false }
      objectSelector: { type: LabelSelector, required: false }
      reinvocationPolicy: { type: string, required: false }
      rules: { type: list, entry_schema: { type: RuleWithOperations }, required: false }
      sideEffects: { type: string, validation: { $valid_values: [ $value, [ None, NoneOnDryRun, Some, Unknown ] ] } }
      timeoutSeconds: { type: integer, required: false }

  NFSVolumeSource:
    properties:
      path: { type: string }
      readOnly: { type: boolean, required: false }
      server: { type: string }

  NamedRuleWithOperations:
    properties:
      apiGroups: { type: list, entry_schema: { type: string }, required: false }
      apiVersions: { type: list, entry_schema: { type: string }, required: false }
      operations: { type: list, entry_schema: { type: string, validation: { $valid_values: [ $value, [ "*", CONNECT, CREATE, DELETE, UPDATE ] ] } }, required: false }
      resourceNames: { type: list, entry_schema: { type: string }, required: false }
      resources: { type: list, entry_schema: { type: string }, required: false }
      scope: { type: string, required: false }

  NamespaceCondition:
    properties:
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  NamespaceSpec:
    properties:
      finalizers: { type: list, entry_schema: { type: string }, required: false }

  NamespaceStatus:
    properties:
      conditions: { type: list, entry_schema: { type: NamespaceCondition }, required: false }
      phase: { type: string, validation: { $valid_values: [ $value, [ Active, Terminating, "" ] ] }, required: false }

  NetworkDeviceData:
    properties:
      hardwareAddress: { type: string, required: false }
      interfaceName: { type: string, required: false }
      ips: { type: list, entry_schema: { type: string }, required: false }

  NetworkPolicyEgressRule:
    properties:
      ports: { type: list, entry_schema: { type: NetworkPolicyPort }, required: false }
      to: { type: list, entry_schema: { type: NetworkPolicyPeer }, required: false }

  NetworkPolicyIngressRule:
    properties:
      from: { type: list, entry_schema: { type: NetworkPolicyPeer }, required: false }
      ports: { type: list, entry_schema: { type: NetworkPolicyPort }, required: false }

  NetworkPolicyPeer:
    properties:
      ipBlock: { type: IPBlock, required: false }
      namespaceSelector: { type: LabelSelector, required: false }
      podSelector: { type: LabelSelector, required: false }

  NetworkPolicyPort:
    properties:
      endPort: { type: integer, required: false }
      port: { type: IntOrString, required: false }
      protocol: { type: string, validation: { $valid_values: [ $value, [ SCTP, TCP, UDP, "" ] ] }, required: false }

  NetworkPolicySpec:
    properties:
      egress: { type: list, entry_schema: { type: NetworkPolicyEgressRule }, required: false }
      ingress: { type: list, entry_schema: { type: NetworkPolicyIngressRule }, required: false }
      podSelector: { type: LabelSelector, required: false }
      policyTypes: { type: list, entry_schema: { type: string, validation: { $valid_values: [ $value, [ Egress, Ingress ] ] } }, required: false }

  NodeAddress:
    properties:
      address: { type: string, required: false }
      type: { type: string, required: false }

  NodeAffinity:
    properties:
      preferredDuringSchedulingIgnoredDuringExecution: { type: list, entry_schema: { type: PreferredSchedulingTerm }, required: false }
      requiredDuringSchedulingIgnoredDuringExecution: { type: NodeSelector, required: false }

  NodeCondition:
    properties:
      lastHeartbeatTime: { type: string, required: false }
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  NodeConfigSource:
    properties:
      configMap: { type: ConfigMapNodeConfigSource, required: false }

  NodeConfigStatus:
    properties:
      active: { type: NodeConfigSource, required: false }
      assigned: { type: NodeConfigSource, required: false }
      error: { type: string, required: false }
      lastKnownGood: { type: NodeConfigSource, required: false }

  NodeDaemonEndpoints:
    properties:
      kubeletEndpoint: { type: DaemonEndpoint, required: false }

  NodeFeatures:
    properties:
      supplementalGroupsPolicy: { type: boolean, required: false }

  NodeRuntimeHandler:
    properties:
      features: { type: NodeRuntimeHandlerFeatures, required: false }
      name: { type: string, required: false }

  NodeRuntimeHandlerFeatures:
    properties:
      recursiveReadOnlyMounts: { type: boolean, required: false }
      userNamespaces: { type: boolean, required: false }

  NodeSelector:
    properties:
      nodeSelectorTerms: { type: list, entry_schema: { type: NodeSelectorTerm } }

  NodeSelectorRequirement:
    properties:
      key: { type: string }
      operator: { type: string, validation: { $valid_values: [ $value, [ DoesNotExist, Exists, Gt, In, Lt, NotIn ] ] } }
      values: { type: list, entry_schema: { type: string }, required: false }

  NodeSelectorTerm:
    properties:
      matchExpressions: { type: list, entry_schema: { type: NodeSelectorRequirement }, required: false }
      matchFields: { type: list, entry_schema: { type: NodeSelectorRequirement }, required: false }

  NodeSpec:
    properties:
      configSource: { type: NodeConfigSource, required: false }
      externalID: { type: string, required: false }
      podCIDR: { type: string, required: false }
      podCIDRs: { type: list, entry_schema: { type: string }, required: false }
      providerID: { type: string, required: false }
      taints: { type: list, entry_schema: { type: Taint }, required: false }
      unschedulable: { type: boolean, required: false }

  NodeStatus:
    properties:
      addresses: { type: list, entry_schema: { type: NodeAddress }, required: false }
      allocatable: { type: map, entry_schema: { type: Quantity }, required: false }
      capacity: { type: map, entry_schema: { type: Quantity }, required: false }
      conditions: { type: list, entry_schema: { type: NodeCondition }, required: false }
      config: { type: NodeConfigStatus, required: false }
      daemonEndpoints: { type: NodeDaemonEndpoints, required: false }
      features: { type: NodeFeatures, required: false }
      images: { type: list, entry_schema: { type: ContainerImage }, required: false }
      nodeInfo: { type: NodeSystemInfo, required: false }
      phase: { type: string, validation: { $valid_values: [ $value, [ Pending, Running, Terminated, "" ] ] }, required: false }
      runtimeHandlers: { type: list, entry_schema: { type: NodeRuntimeHandler }, required: false }
      volumesAttached: { type: list, entry_schema: { type: AttachedVolume }, required: false }
      volumesInUse: { type: list, entry_schema: { type: string }, required: false }

  NodeSwapStatus:
    properties:
      capacity: { type: integer, required: false }

  NodeSystemInfo:
    properties:
      architecture: { type: string, required: false }
      bootID: { type: string, required: false }
      containerRuntimeVersion: { type: string, required: false }
      kernelVersion: { type: string, required: false }
      kubeProxyVersion: { type: string, required: false }
      kubeletVersion: { type: string, required: false }
      machineID: { type: string, required: false }
      operatingSystem: { type: string, required: false }
      osImage: { type: string, required: false }
      swap: { type: NodeSwapStatus, required: false }
      systemUUID: { type: string, required: false }

  NonResourcePolicyRule:
    properties:
      nonResourceURLs: { type: list, entry_schema: { type: string } }
      verbs: { type: list, entry_schema: { type: string } }

  Object.metadata:
    derived_from: ObjectMeta
    properties:
      name: { mutability: immutable }
      namespace: { mutability: immutable }

  ObjectFieldSelector:
    properties:
      apiVersion: { type: string, required: false }
      fieldPath: { type: string }

  ObjectMeta:
    properties:
      annotations: { type: map, entry_schema: { type: string }, required: false }
      creationTimestamp: { type: string, required: false }
      deletionGracePeriodSeconds: { type: integer, required: false }
      deletionTimestamp: { type: string, required: false }
      finalizers: { type: list, entry_schema: { type: string }, required: false }
      generateName: { type: string, required: false }
      generation: { type: integer, required: false }
      labels: { type: map, entry_schema: { type: string }, required: false }
      managedFields: { type: list, entry_schema: { type: ManagedFieldsEntry }, required: false }
      name: { type: string, required: false }
      namespace: { type: string, required: false }
      ownerReferences: { type: list, entry_schema: { type: OwnerReference }, required: false }
      resourceVersion: { type: string, required: false }
      selfLink: { type: string, required: false }
      uid: { type: string, required: false }

  ObjectMetricSource:
    properties:
      describedObject: { type: CrossVersionObjectReference }
      metric: { type: MetricIdentifier }
      target: { type: MetricTarget }

  ObjectMetricStatus:
    properties:
      current: { type: MetricValueStatus, required: false }
      describedObject: { type: CrossVersionObjectReference, required: false }
      metric: { type: MetricIdentifier, required: false }

  ObjectReference:
    properties:
      apiVersion: { type: string, required: false }
      fieldPath: { type: string, required: false }
      kind: { type: string, required: false }
      name: { type: string, required: false }
      namespace: { type: string, required: false }
      resourceVersion: { type: string, required: false }
      uid: { type: string, required: false }

  OpaqueDeviceConfiguration:
    properties:
      driver: { type: string }
      parameters: { type: Any }

  Overhead:
    properties:
      podFixed: { type: map, entry_schema: { type: Quantity }, required: false }

  OwnerReference:
    properties:
      apiVersion: { type: string }
      blockOwnerDeletion: { type: boolean, required: false }
      controller: { type: boolean, required: false }
      kind: { type: string }
      name: { type: string }
      uid: { type: string }

  ParamKind:
    properties:
      apiVersion: { type: string, required: false }
      kind: { type: string, required: false }

  ParamRef:
    properties:
      name: { type: string, required: false }
      namespace: { type: string, required: false }
      parameterNotFoundAction: { type: string, required: false }
      selector: { type: LabelSelector, required: false }

  ParentReference:
    properties:
      group: { type: string, required: false }
      name: { type: string }
      namespace: { type: string, required: false }
      resource: { type: string }

  PersistentVolume.spec:
    derived_from: PersistentVolumeSpec
    properties:
      csi: { mutability: immutable }
      hostPath: { mutability: immutable }
      local: { mutability: immutable }
      nfs: { mutability: immutable }
      nodeAffinity: { mutability: immutable }
      volumeMode: { mutability: immutable }

  PersistentVolumeClaim:
    properties:
      apiVersion: { type: string, required: false }
      kind: { type: string, required: false }
      metadata: { type: ObjectMeta, required: false }
      spec: { type: PersistentVolumeClaimSpec, required: false }
      status: { type: PersistentVolumeClaimStatus, required: false }

  PersistentVolumeClaim.spec:
    derived_from: PersistentVolumeClaimSpec
    properties:
      accessModes: { mutability: immutable }
      dataSource: { mutability: immutable }
      dataSourceRef: { mutability: immutable }
      selector: { mutability: immutable }
      storageClassName: { mutability: immutable }
      volumeMode: { mutability: immutable }
      volumeName: { mutability: immutable }

  PersistentVolumeClaimCondition:
    properties:
      lastProbeTime: { type: string, required: false }
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string }
      type: { type: string }

  PersistentVolumeClaimSpec:
    properties:
      accessModes: { type: list, entry_schema: { type: string, validation: { $valid_values: [ $value, [ ReadOnlyMany, ReadWriteMany, ReadWriteOnce, ReadWriteOncePod ] ] } }, required: false }
      dataSource: { type: TypedLocalObjectReference, required: false }
      dataSourceRef: { type: TypedObjectReference, required: false }
      resources: { type: VolumeResourceRequirements, required: false }
      selector: { type: LabelSelector, required: false }
      storageClassName: { type: string, required: false }
      volumeAttributesClassName: { type: string, required: false }
      volumeMode: { type: string, validation: { $valid_values: [ $value, [ Block, Filesystem, "" ] ] }, required: false }
      volumeName: { type: string, required: false }

  PersistentVolumeClaimStatus:
    properties:
      accessModes: { type: list, entry_schema: { type: string, validation: { $valid_values: [ $value, [ ReadOnlyMany, ReadWriteMany, ReadWriteOnce, ReadWriteOncePod ] ] } }, required: false }
      allocatedResourceStatuses: { type: map, entry_schema: { type: string, validation: { $valid_values: [ $value, [ ControllerResizeInProgress, ControllerResizeInfeasible, NodeResizeInProgress, NodeResizeInfeasible, NodeResizePending ] ] } }, required: false }
      allocatedResources: { type: map, entry_schema: { type: Quantity }, required: false }
      capacity: { type: map, entry_schema: { type: Quantity }, required: false }
      conditions: { type: list, entry_schema: { type: PersistentVolumeClaimCondition }, required: false }
      currentVolumeAttributesClassName: { type: string, required: false }
      modifyVolumeStatus: { type: ModifyVolumeStatus, required: false }
      phase: { type: string, validation: { $valid_values: [ $value, [ Bound, Lost, Pending, "" ] ] }, required: false }

  PersistentVolumeClaimTemplate:
    properties:
      metadata: { type: ObjectMeta, required: false }
      spec: { type: PersistentVolumeClaimSpec }

  PersistentVolumeClaimVolumeSource:
    properties:
      claimName: { type: string }
      readOnly: { type: boolean, required: false }

  PersistentVolumeSpec:
    properties:
      accessModes: { type: list, entry_schema: { type: string, validation: { $valid_values: [ $value, [ ReadOnlyMany, ReadWriteMany, ReadWriteOnce, ReadWriteOncePod ] ] } }, required: false }
      awsElasticBlockStore: { type: AWSElasticBlockStoreVolumeSource, required: false }
      azureDisk: { type: AzureDiskVolumeSource, required: false }
      azureFile: { type: AzureFilePersistentVolumeSource, required: false }
      capacity: { type: map, entry_schema: { type: Quantity }, required: false }
      cephfs: { type: CephFSPersistentVolumeSource, required: false }
      cinder: { type: CinderPersistentVolumeSource, required: false }
      claimRef: { type: ObjectReference, required: false }
      csi: { type: CSIPersistentVolumeSource, required: false }
      fc: { type: FCVolumeSource, required: false }
      flexVolume: { type: FlexPersistentVolumeSource, required: false }
      flocker: { type: FlockerVolumeSource, required: false }
      gcePersistentDisk: { type: GCEPersistentDiskVolumeSource, required: false }
      glusterfs: { type: GlusterfsPersistentVolumeSource, required: false }
      hostPath: { type: HostPathVolumeSource, required: false }
      iscsi: { type: ISCSIPersistentVolumeSource, required: false }
      local: { type: LocalVolumeSource, required: false }
      mountOptions: { type: list, entry_schema: { type: string }, required: false }
      nfs: { type: NFSVolumeSource, required: false }
      nodeAffinity: { type: VolumeNodeAffinity, required: false }
      persistentVolumeReclaimPolicy: { type: string, validation: { $valid_values: [ $value, [ Delete, Recycle, Retain, "" ] ] }, required: false }
      photonPersistentDisk: { type: PhotonPersistentDiskVolumeSource, required: false }
      portworxVolume: { type: PortworxVolumeSource, required: false }
      quobyte: { type: QuobyteVolumeSource, required: false }
      rbd: { type: RBDPersistentVolumeSource, required: false }
      scaleIO: { type: ScaleIOPersistentVolumeSource, required: false }
      storageClassName: { type: string, required: false }
      storageos: { type: StorageOSPersistentVolumeSource, required: false }
      volumeAttributesClassName: { type: string, required: false }
      volumeMode: { type: string, validation: { $valid_values: [ $value, [ Block, Filesystem, "" ] ] }, required: false }
      vsphereVolume: { type: VsphereVirtualDiskVolumeSource, required: false }

  PersistentVolumeStatus:
    properties:
      lastPhaseTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      phase: { type: string, validation: { $valid_values: [ $value, [ Available, Bound, Failed, Pending, Released, "" ] ] }, required: false }
      reason: { type: string, required: false }

  PhotonPersistentDiskVolumeSource:
    properties:
      fsType: { type: string, required: false }
      pdID: { type: string }

  Pod.spec:
    derived_from: PodSpec
    properties:
      affinity: { mutability: immutable }
      automountServiceAccountToken: { mutability: immutable }
      containers: { mutability: immutable }
      dnsPolicy: { mutability: immutable }
      hostNetwork: { mutability: immutable }
      hostname: { mutability: immutable }
      imagePullSecrets: { mutability: immutable }
      initContainers: { mutability: immutable }
      nodeName: { mutability: immutable }
      nodeSelector: { mutability: immutable }
      restartPolicy: { mutability: immutable }
      schedulerName: { mutability: immutable }
      securityContext: { mutability: immutable }
      serviceAccountName: { mutability: immutable }
      subdomain: { mutability: immutable }
      volumes: { mutability: immutable }

  PodAffinity:
    properties:
      preferredDuringSchedulingIgnoredDuringExecution: { type: list, entry_schema: { type: WeightedPodAffinityTerm }, required: false }
      requiredDuringSchedulingIgnoredDuringExecution: { type: list, entry_schema: { type: PodAffinityTerm }, required: false }

  PodAffinityTerm:
    properties:
      labelSelector: { type: LabelSelector, required: false }
      matchLabelKeys: { type: list, entry_schema: { type: string }, required: false }
      mismatchLabelKeys: { type: list, entry_schema: { type: string }, required: false }
      namespaceSelector: { type: LabelSelector, required: false }
      namespaces: { type: list, entry_schema: { type: string }, required: false }
      topologyKey: { type: string }

  PodAntiAffinity:
    properties:
      preferredDuringSchedulingIgnoredDuringExecution: { type: list, entry_schema: { type: WeightedPodAffinityTerm }, required: false }
      requiredDuringSchedulingIgnoredDuringExecution: { type: list, entry_schema: { type: PodAffinityTerm }, required: false }

  PodCertificateProjection:
    properties:
      certificateChainPath: { type: string, required: false }
      credentialBundlePath: { type: string, required: false }
      keyPath: { type: string, required: false }
      keyType: { type: string }
      maxExpirationSeconds: { type: integer, required: false }
      signerName: { type: string }

  PodCondition:
    properties:
      lastProbeTime: { type: string, required: false }
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      observedGeneration: { type: integer, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  PodDNSConfig:
    properties:
      nameservers: { type: list, entry_schema: { type: string }, required: false }
      options: { type: list, entry_schema: { type: PodDNSConfigOption }, required: false }
      searches: { type: list, entry_schema: { type: string }, required: false }

  PodDNSConfigOption:
    properties:
      name: { type: string, required: false }
      value: { type: string, required: false }

  PodDisruptionBudgetSpec:
    properties:
      maxUnavailable: { type: IntOrString, required: false }
      minAvailable: { type: IntOrString, required: false }
      selector: { type: LabelSelector, required: false }
      unhealthyPodEvictionPolicy: { type: string, validation: { $valid_values: [ $value, [ AlwaysAllow, IfHealthyBudget, "" ] ] }, required: false }

  PodDisruptionBudgetStatus:
    properties:
      conditions: { type: list, entry_schema: { type: Condition }, required: false }
      currentHealthy: { type: integer, required: false }
      desiredHealthy: { type: integer, required: false }
      disruptedPods: { type: map, entry_schema: { type: string }, required: false }
      disruptionsAllowed: { type: integer, required: false }
      expectedPods: { type: integer, required: false }
      observedGeneration: { type: integer, required: false }

  PodExtendedResourceClaimStatus:
    properties:
      requestMappings: { type: list, entry_schema: { type: ContainerExtendedResourceRequest }, required: false }
      resourceClaimName: { type: string, required: false }

  PodFailurePolicy:
    properties:
      rules: { type: list, entry_schema: { type: PodFailurePolicyRule } }

  PodFailurePolicyOnExitCodesRequirement:
    properties:
      containerName: { type: string, required: false }
      operator: { type: string, validation: { $valid_values: [ $value, [ In, NotIn ] ] } }
      values: { type: list, entry_schema: { type: integer } }

  PodFailurePolicyOnPodConditionsPattern:
    properties:
      status: { type: string }
      type: { type: string }

  PodFailurePolicyRule:
    properties:
      action: { type: string, validation: { $valid_values: [ $value, [ Count, FailIndex, FailJob, Ignore ] ] } }
      onExitCodes: { type: PodFailurePolicyOnExitCodesRequirement, required: false }
      onPodConditions: { type: list, entry_schema: { type: PodFailurePolicyOnPodConditionsPattern }, required: false }

  PodIP:
    properties:
      ip: { type: string, required: false }

  PodOS:
    properties:
      name: { type: string }

  PodReadinessGate:
    properties:
      conditionType: { type: string }

  PodResourceClaim:
    properties:
      name: { type: string }
      resourceClaimName: { type: string, required: false }
      resourceClaimTemplateName: { type: string, required: false }

  PodResourceClaimStatus:
    properties:
      name: { type: string, required: false }
      resourceClaimName: { type: string, required: false }

  PodSchedulingGate:
    properties:
      name: { type: string }

  PodSecurityContext:
    properties:
      appArmorProfile: { type: AppArmorProfile, required: false }
      fsGroup: { type: integer, required: false }
      fsGroupChangePolicy: { type: string, validation: { $valid_values: [ $value, [ Always, OnRootMismatch, "" ] ] }, required: false }
      runAsGroup: { type: integer, required: false }
      runAsNonRoot: { type: boolean, required: false }
      runAsUser: { type: integer, required: false }
      seLinuxChangePolicy: { type: string, required: false }
      seLinuxOptions: { type: SELinuxOptions, required: false }
      seccompProfile: { type: SeccompProfile, required: false }
      supplementalGroups: { type: list, entry_schema: { type: integer }, required: false }
      supplementalGroupsPolicy: { type: string, validation: { $valid_values: [ $value, [ Merge, Strict, "" ] ] }, required: false }
      sysctls: { type: list, entry_schema: { type: Sysctl }, required: false }
      windowsOptions: { type: WindowsSecurityContextOptions, required: false }

  PodSpec:
    properties:
      activeDeadlineSeconds: { type: integer, required: false }
      affinity: { type: Affinity, required: false }
      automountServiceAccountToken: { type: boolean, required: false }
      containers: { type: list, entry_schema: { type: Container } }
      dnsConfig: { type: PodDNSConfig, required: false }
      dnsPolicy: { type: string, validation: { $valid_values: [ $value, [ ClusterFirst, ClusterFirstWithHostNet, Default, None, "" ] ] }, required: false }
      enableServiceLinks: { type: boolean, required: false }
      ephemeralContainers: { type: list, entry_schema: { type: EphemeralContainer }, required: false }
      hostAliases: { type: list, entry_schema: { type: HostAlias }, required: false }
      hostIPC: { type: boolean, required: false }
      hostNetwork: { type: boolean, required: false }
      hostPID: { type: boolean, required: false }
      hostUsers: { type: boolean, required: false }
      hostname: { type: string, required: false }
      hostnameOverride: { type: string, required: false }
      imagePullSecrets: { type: list, entry_schema: { type: LocalObjectReference }, required: false }
      initContainers: { type: list, entry_schema: { type: Container }, required: false }
      nodeName: { type: string, required: false }
      nodeSelector: { type: map, entry_schema: { type: string }, required: false }
      os: { type: PodOS, required: false }
      overhead: { type: map, entry_schema: { type: Quantity }, required: false }
      preemptionPolicy: { type: string, validation: { $valid_values: [ $value, [ Never, PreemptLowerPriority, "" ] ] }, required: false }
      priority: { type: integer, required: false }
      priorityClassName: { type: string, required: false }
      readinessGates: { type: list, entry_schema: { type: PodReadinessGate }, required: false }
      resourceClaims: { type: list, entry_schema: { type: PodResourceClaim }, required: false }
      resources: { type: ResourceRequirements, required: false }
      restartPolicy: { type: string, validation: { $valid_values: [ $value, [ Always, Never, OnFailure, "" ] ] }, required: false }
      runtimeClassName: { type: string, required: false }
      schedulerName: { type: string, required: false }
      schedulingGates: { type: list, entry_schema: { type: PodSchedulingGate }, required: false }
      securityContext: { type: PodSecurityContext, required: false }
      serviceAccount: { type: string, required: false }
      serviceAccountName: { type: string, required: false }
      setHostnameAsFQDN: { type: boolean, required: false }
      shareProcessNamespace: { type: boolean, required: false }
      subdomain: { type: string, required: false }
      terminationGracePeriodSeconds: { type: integer, required: false }
      tolerations: { type: list, entry_schema: { type: Toleration }, required: false }
      topologySpreadConstraints: { type: list, entry_schema: { type: TopologySpreadConstraint }, required: false }
      volumes: { type: list, entry_schema: { type: Volume }, required: false }

  PodStatus:
    properties:
      conditions: { type: list, entry_schema: { type: PodCondition }, required: false }
      containerStatuses: { type: list, entry_schema: { type: ContainerStatus }, required: false }
      ephemeralContainerStatuses: { type: list, entry_schema: { type: ContainerStatus }, required: false }
      extendedResourceClaimStatus: { type: PodExtendedResourceClaimStatus, required: false }
      hostIP: { type: string, required: false }
      hostIPs: { type: list, entry_schema: { type: HostIP }, required: false }
      initContainerStatuses: { type: list, entry_schema: { type: ContainerStatus }, required: false }
      message: { type: string, required: false }
      nominatedNodeName: { type: string, required: false }
      observedGeneration: { type: integer, required: false }
      phase: { type: string, validation: { $valid_values: [ $value, [ Failed, Pending, Running, Succeeded, Unknown, "" ] ] }, required: false }
      podIP: { type: string, required: false }
      podIPs: { type: list, entry_schema: { type: PodIP }, required: false }
      qosClass: { type: string, validation: { $valid_values: [ $value, [ BestEffort, Burstable, Guaranteed, "" ] ] }, required: false }
      reason: { type: string, required: false }
      resize: { type: string, required: false }
      resourceClaimStatuses: { type: list, entry_schema: { type: PodResourceClaimStatus }, required: false }
      startTime: { type: string, required: false }

  PodTemplateSpec:
    properties:
      metadata: { type: ObjectMeta, required: false }
      spec: { type: PodSpec, required: false }

  PodsMetricSource:
    properties:
      metric: { type: MetricIdentifier }
      target: { type: MetricTarget }

  PodsMetricStatus:
    properties:
      current: { type: MetricValueStatus, required: false }
      metric: { type: MetricIdentifier, required: false }

  PolicyRule:
    properties:
      apiGroups: { type: list, entry_schema: { type: string }, required: false }
      nonResourceURLs: { type: list, entry_schema: { type: string }, required: false }
      resourceNames: { type: list, entry_schema: { type: string }, required: false }
      resources: { type: list, entry_schema: { type: string }, required: false }
      verbs: { type: list, entry_schema: { type: string } }

  PolicyRulesWithSubjects:
    properties:
      nonResourceRules: { type: list, entry_schema: { type: NonResourcePolicyRule }, required: false }
      resourceRules: { type: list, entry_schema: { type: ResourcePolicyRule }, required: false }
      subjects: { type: list, entry_schema: { type: Subject2 } }

  PortStatus:
    properties:
      error: { type: string, required: false }
      port: { type: integer, required: false }
      protocol: { type: string, validation: { $valid_values: [ $value, [ SCTP, TCP, UDP, "" ] ] }, required: false }

  PortworxVolumeSource:
    properties:
      fsType: { type: string, required: false }
      readOnly: { type: boolean, required: false }
      volumeID: { type: string }

  PreferredSchedulingTerm:
    properties:
      preference: { type: NodeSelectorTerm }
      weight: { type: integer }

  PriorityLevelConfigurationCondition:
    properties:
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  PriorityLevelConfigurationReference:
    properties:
      name: { type: string }

  PriorityLevelConfigurationSpec:
    properties:
      exempt: { type: ExemptPriorityLevelConfiguration, required: false }
      limited: { type: LimitedPriorityLevelConfiguration, required: false }
      type: { type: string }

  PriorityLevelConfigurationStatus:
    properties:
      conditions: { type: list, entry_schema: { type: PriorityLevelConfigurationCondition }, required: false }

  Probe:
    properties:
      exec: { type: ExecAction, required: false }
      failureThreshold: { type: integer, required: false }
      grpc: { type: GRPCAction, required: false }
      httpGet: { type: HTTPGetAction, required: false }
      initialDelaySeconds: { type: integer, required: false }
      periodSeconds: { type: integer, required: false }
      successThreshold: { type: integer, required: false }
      tcpSocket: { type: TCPSocketAction, required: false }
      terminationGracePeriodSeconds: { type: integer, required: false }
      timeoutSeconds: { type: integer, required: false }

  ProjectedVolumeSource:
    properties:
      defaultMode: { type: integer, required: false }
      sources: { type: list, entry_schema: { type: VolumeProjection }, required: false }

  Quantity:
    properties: {}

  QueuingConfiguration:
    properties:
      handSize: { type: integer, required: false }
      queueLengthLimit: { type: integer, required: false }
      queues: { type: integer, required: false }

  QuobyteVolumeSource:
    properties:
      group: { type: string, required: false }
      readOnly: { type: boolean, required: false }
      registry: { type: string }
      tenant: { type: string, required: false }
      user: { type: string, required: false }
      volume: { type: string }

  RBDPersistentVolumeSource:
    properties:
      fsType: { type: string, required: false }
      image: { type: string }
      keyring: { type: string, required: false }
      monitors: { type: list, entry_schema: { type: string } }
      pool: { type: string, required: false }
      readOnly: { type: boolean, required: false }
      secretRef: { type: SecretReference, required: false }
      user: { type: string, required: false }

  RBDVolumeSource:
    properties:
      fsType: { type: string, required: false }
      image: { type: string }
      keyring: { type: string, required: false }
      monitors: { type: list, entry_schema: { type: string } }
      pool: { type: string, required: false }
      readOnly: { type: boolean, required: false }
      secretRef: { type: LocalObjectReference, required: false }
      user: { type: string, required: false }

  ReplicaSet.spec:
    derived_from: ReplicaSetSpec
    properties:
      selector: { mutability: immutable }

  ReplicaSetCondition:
    properties:
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  ReplicaSetSpec:
    properties:
      minReadySeconds: { type: integer, required: false }
      replicas: { type: integer, required: false }
      selector: { type: LabelSelector }
      template: { type: PodTemplateSpec, required: false }

  ReplicaSetStatus:
    properties:
      availableReplicas: { type: integer, required: false }
      conditions: { type: list, entry_schema: { type: ReplicaSetCondition }, required: false }
      fullyLabeledReplicas: { type: integer, required: false }
      observedGeneration: { type: integer, required: false }
      readyReplicas: { type: integer, required: false }
      replicas: { type: integer, required: false }
      terminatingReplicas: { type: integer, required: false }

  ReplicationControllerCondition:
    properties:
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  ReplicationControllerSpec:
    properties:
      minReadySeconds: { type: integer, required: false }
      replicas: { type: integer, required: false }
      selector: { type: map, entry_schema: { type: string }, required: false }
      template: { type: PodTemplateSpec, required: false }

  ReplicationControllerStatus:
    properties:
      availableReplicas: { type: integer, required: false }
      conditions: { type: list, entry_schema: { type: ReplicationControllerCondition }, required: false }
      fullyLabeledReplicas: { type: integer, required: false }
      observedGeneration: { type: integer, required: false }
      readyReplicas: { type: integer, required: false }
      replicas: { type: integer, required: false }

  ResourceClaim:
    properties:
      name: { type: string }
      request: { type: string, required: false }

  ResourceClaimConsumerReference:
    properties:
      apiGroup: { type: string, required: false }
      name: { type: string, required: false }
      resource: { type: string, required: false }
      uid: { type: string, required: false }

  ResourceClaimSpec:
    properties:
      devices: { type: DeviceClaim, required: false }

  ResourceClaimStatus:
    properties:
      allocation: { type: AllocationResult, required: false }
      devices: { type: list, entry_schema: { type: AllocatedDeviceStatus }, required: false }
      reservedFor: { type: list, entry_schema: { type: ResourceClaimConsumerReference }, required: false }

  ResourceClaimTemplateSpec:
    properties:
      metadata: { type: ObjectMeta, required: false }
      spec: { type: ResourceClaimSpec }

  ResourceFieldSelector:
    properties:
      containerName: { type: string, required: false }
      divisor: { type: Quantity, required: false }
      resource: { type: string }

  ResourceHealth:
    properties:
      health: { type: string, required: false }
      resourceID: { type: string, required: false }

  ResourceMetricSource:
    properties:
      name: { type: string }
      target: { type: MetricTarget }

  ResourceMetricStatus:
    properties:
      current: { type: MetricValueStatus, required: false }
      name: { type: string, required: false }

  ResourcePolicyRule:
    properties:
      apiGroups: { type: list, entry_schema: { type: string } }
      clusterScope: { type: boolean, required: false }
      namespaces: { type: list, entry_schema: { type: string }, required: false }
      resources: { type: list, entry_schema: { type: string } }
      verbs: { type: list, entry_schema: { type: string } }

  ResourcePool:
    properties:
      generation: { type: integer }
      name: { type: string }
      resourceSliceCount: { type: integer }

  ResourceQuota.spec:
    derived_from: ResourceQuotaSpec
    properties:
      scopes: { mutability: immutable }

  ResourceQuotaSpec:
    properties:
      hard: { type: map, entry_schema: { type: Quantity }, required: false }
      scopeSelector: { type: ScopeSelector, required: false }
      scopes: { type: list, entry_schema: { type: string, validation: { $valid_values: [ $value, [ BestEffort, CrossNamespacePodAffinity, NotBestEffort, NotTerminating, PriorityClass, Terminating, VolumeAttributesClass ] ] } }, required: false }

  ResourceQuotaStatus:
    properties:
      hard: { type: map, entry_schema: { type: Quantity }, required: false }
      used: { type: map, entry_schema: { type: Quantity }, required: false }

  ResourceRequirements:
    properties:
      claims: { type: list, entry_schema: { type: ResourceClaim }, required: false }
      limits: { type: map, entry_schema: { type: Quantity }, required: false }
      requests: { type: map, entry_schema: { type: Quantity }, required: false }

  ResourceSliceSpec:
    properties:
      allNodes: { type: boolean, required: false }
      devices: { type: list, entry_schema: { type: Device }, required: false }
      driver: { type: string }
      nodeName: { type: string, required: false }
      nodeSelector: { type: NodeSelector, required: false }
      perDeviceNodeSelection: { type: boolean, required: false }
      pool: { type: ResourcePool }
      sharedCounters: { type: list, entry_schema: { type: CounterSet }, required: false }

  ResourceStatus:
    properties:
      name: { type: string, required: false }
      resources: { type: list, entry_schema: { type: ResourceHealth }, required: false }

  RoleRef:
    properties:
      apiGroup: { type: string, required: false }
      kind: { type: string }
      name: { type: string }

  RollingUpdateDaemonSet:
    properties:
      maxSurge: { type: IntOrString, required: false }
      maxUnavailable: { type: IntOrString, required: false }

  RollingUpdateDeployment:
    properties:
      maxSurge: { type: IntOrString, required: false }
      maxUnavailable: { type: IntOrString, required: false }

  RollingUpdateStatefulSetStrategy:
    properties:
      maxUnavailable: { type: IntOrString, required: false }
      partition: { type: integer, required: false }

  RuleWithOperations:
    properties:
      apiGroups: { type: list, entry_schema: { type: string }, required: false }
      apiVersions: { type: list, entry_schema: { type: string }, required: false }
      operations: { type: list, entry_schema: { type: string, validation: { $valid_values: [ $value, [ "*", CONNECT, CREATE, DELETE, UPDATE ] ] } }, required: false }
      resources: { type: list, entry_schema: { type: string }, required: false }
      scope: { type: string, required: false }

  SELinuxOptions:
    properties:
      level: { type: string, required: false }
      role: { type: string, required: false }
      type: { type: string, required: false }
      user: { type: string, required: false }

  ScaleIOPersistentVolumeSource:
    properties:
      fsType: { type: string, required: false }
      gateway: { type: string }
      protectionDomain: { type: string, required: false }
      readOnly: { type: boolean, required: false }
      secretRef: { type: SecretReference }
      sslEnabled: { type: boolean, required: false }
      storageMode: { type: string, required: false }
      storagePool: { type: string, required: false }
      system: { type: string }
      volumeName: { type: string, required: false }

  ScaleIOVolumeSource:
    properties:
      fsType: { type: string, required: false }
      gateway: { type: string }
      protectionDomain: { type: string, required: false }
      readOnly: { type: boolean, required: false }
      secretRef: { type: LocalObjectReference }
      sslEnabled: { type: boolean, required: false }
      storageMode: { type: string, required: false }
      storagePool: { type: string, required: false }
      system: { type: string }
      volumeName: { type: string, required: false }

  Scheduling:
    properties:
      nodeSelector: { type: map, entry_schema: { type: string }, required: false }
      tolerations: { type: list, entry_schema: { type: Toleration }, required: false }

  ScopeSelector:
    properties:
      matchExpressions: { type: list, entry_schema: { type: ScopedResourceSelectorRequirement }, required: false }

  ScopedResourceSelectorRequirement:
    properties:
      operator: { type: string, validation: { $valid_values: [ $value, [ DoesNotExist, Exists, In, NotIn ] ] } }
      scopeName: { type: string, validation: { $valid_values: [ $value, [ BestEffort, CrossNamespacePodAffinity, NotBestEffort, NotTerminating, PriorityClass, Terminating, VolumeAttributesClass ] ] } }
      values: { type: list, entry_schema: { type: string }, required: false }

  SeccompProfile:
    properties:
      localhostProfile: { type: string, required: false }
      type: { type: string, validation: { $valid_values: [ $value, [ Localhost, RuntimeDefault, Unconfined ] ] } }

  SecretEnvSource:
    properties:
      name: { type: string, required: false }
      optional: { type: boolean, required: false }

  SecretKeySelector:
    properties:
      key: { type: string }
      name: { type: string, required: false }
      optional: { type: boolean, required: false }

  SecretProjection:
    properties:
      items: { type: list, entry_schema: { type: KeyToPath }, required: false }
      name: { type: string, required: false }
      optional: { type: boolean, required: false }

  SecretReference:
    properties:
      name: { type: string, required: false }
      namespace: { type: string, required: false }

  SecretVolumeSource:
    properties:
      defaultMode: { type: integer, required: false }
      items: { type: list, entry_schema: { type: KeyToPath }, required: false }
      optional: { type: boolean, required: false }
      secretName: { type: string, required: false }

  SecurityContext:
    properties:
      allowPrivilegeEscalation: { type: boolean, required: false }
      appArmorProfile: { type: AppArmorProfile, required: false }
      capabilities: { type: Capabilities, required: false }
      privileged: { type: boolean, required: false }
      procMount: { type: string, validation: { $valid_values: [ $value, [ Default, Unmasked, "" ] ] }, required: false }
      readOnlyRootFilesystem: { type: boolean, required: false }
      runAsGroup: { type: integer, required: false }
      runAsNonRoot: { type: boolean, required: false }
      runAsUser: { type: integer, required: false }
      seLinuxOptions: { type: SELinuxOptions, required: false }
      seccompProfile: { type: SeccompProfile, required: false }
      windowsOptions: { type: WindowsSecurityContextOptions, required: false }

  SelectableField:
    properties:
      jsonPath: { type: string }

  Service.spec:
    derived_from: ServiceSpec
    properties:
      clusterIP: { mutability: immutable }
      loadBalancerClass: { mutability: immutable }

  ServiceAccountSubject:
    properties:
      name: { type: string }
      namespace: { type: string }

  ServiceAccountTokenProjection:
    properties:
      audience: { type: string, required: false }
      expirationSeconds: { type: integer, required: false }
      path: { type: string }

  ServiceBackendPort:
    properties:
      name: { type: string, required: false }
      number: { type: integer, required: false }

  ServiceCIDRSpec:
    properties:
      cidrs: { type: list, entry_schema: { type: string }, required: false }

  ServiceCIDRStatus:
    properties:
      conditions: { type: list, entry_schema: { type: Condition }, required: false }

  ServicePort:
    properties:
      appProtocol: { type: string, required: false }
      name: { type: string, required: false }
      nodePort: { type: integer, required: false }
      port: { type: integer }
      protocol: { type: string, validation: { $valid_values: [ $value, [ SCTP, TCP, UDP, "" ] ] }, required: false }
      targetPort: { type: IntOrString, required: false }

  ServiceReference:
    properties:
      name: { type: string, required: false }
      namespace: { type: string, required: false }
      port: { type: integer, required: false }

  ServiceReference2:
    properties:
      name: { type: string }
      namespace: { type: string }
      path: { type: string, required: false }
      port: { type: integer, required: false }

  ServiceReference3:
    properties:
      name: { type: string }
      namespace: { type: string }
      path: { type: string, required: false }
      port: { type: integer, required: false }

  ServiceSpec:
    properties:
      allocateLoadBalancerNodePorts: { type: boolean, required: false }
      clusterIP: { type: string, required: false }
      clusterIPs: { type: list, entry_schema: { type: string }, required: false }
      externalIPs: { type: list, entry_schema: { type: string }, required: false }
      externalName: { type: string, required: false }
      externalTrafficPolicy: { type: string, validation: { $valid_values: [ $value, [ Cluster, Local, "" ] ] }, required: false }
      healthCheckNodePort: { type: integer, required: false }
      internalTrafficPolicy: { type: string, validation: { $valid_values: [ $value, [ Cluster, Local, "" ] ] }, required: false }
      ipFamilies: { type: list, entry_schema: { type: string, validation: { $valid_values: [ $value, [ "", IPv4, IPv6 ] ] } }, required: false }
      ipFamilyPolicy: { type: string, validation: { $valid_values: [ $value, [ PreferDualStack, RequireDualStack, SingleStack, "" ] ] }, required: false }
      loadBalancerClass: { type: string, required: false }
      loadBalancerIP: { type: string, required: false }
      loadBalancerSourceRanges: { type: list, entry_schema: { type: string }, required: false }
      ports: { type: list, entry_schema: { type: ServicePort }, required: false }
      publishNotReadyAddresses: { type: boolean, required: false }
      selector: { type: map, entry_schema: { type: string }, required: false }
      sessionAffinity: { type: string, validation: { $valid_values: [ $value, [ ClientIP, None, "" ] ] }, required: false }
      sessionAffinityConfig: { type: SessionAffinityConfig, required: false }
      trafficDistribution: { type: string, required: false }
      type: { type: string, validation: { $valid_values: [ $value, [ ClusterIP, ExternalName, LoadBalancer, NodePort, "" ] ] }, required: false }

  ServiceStatus:
    properties:
      conditions: { type: list, entry_schema: { type: Condition }, required: false }
      loadBalancer: { type: LoadBalancerStatus, required: false }

  SessionAffinityConfig:
    properties:
      clientIP: { type: ClientIPConfig, required: false }

  SleepAction:
    properties:
      seconds: { type: integer }

  StatefulSet.spec:
    derived_from: StatefulSetSpec
    properties:
      podManagementPolicy: { mutability: immutable }
      selector: { mutability: immutable }
      serviceName: { mutability: immutable }
      volumeClaimTemplates: { mutability: immutable }

  StatefulSetCondition:
    properties:
      lastTransitionTime: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      status: { type: string, required: false }
      type: { type: string, required: false }

  StatefulSetOrdinals:
    properties:
      start: { type: integer, required: false }

  StatefulSetPersistentVolumeClaimRetentionPolicy:
    properties:
      whenDeleted: { type: string, required: false }
      whenScaled: { type: string, required: false }

  StatefulSetSpec:
    properties:
      minReadySeconds: { type: integer, required: false }
      ordinals: { type: StatefulSetOrdinals, required: false }
      persistentVolumeClaimRetentionPolicy: { type: StatefulSetPersistentVolumeClaimRetentionPolicy, required: false }
      podManagementPolicy: { type: string, validation: { $valid_values: [ $value, [ OrderedReady, Parallel, "" ] ] }, required: false }
      replicas: { type: integer, required: false }
      revisionHistoryLimit: { type: integer, required: false }
      selector: { type: LabelSelector }
      serviceName: { type: string, required: false }
      template: { type: PodTemplateSpec }
      updateStrategy: { type: StatefulSetUpdateStrategy, required: false }
      volumeClaimTemplates: { type: list, entry_schema: { type: PersistentVolumeClaim }, required: false }

  StatefulSetStatus:
    properties:
      availableReplicas: { type: integer, required: false }
      collisionCount: { type: integer, required: false }
      conditions: { type: list, entry_schema: { type: StatefulSetCondition }, required: false }
      currentReplicas: { type: integer, required: false }
      currentRevision: { type: string, required: false }
      observedGeneration: { type: integer, required: false }
      readyReplicas: { type: integer, required: false }
      replicas: { type: integer, required: false }
      updateRevision: { type: string, required: false }
      updatedReplicas: { type: integer, required: false }

  StatefulSetUpdateStrategy:
    properties:
      rollingUpdate: { type: RollingUpdateStatefulSetStrategy, required: false }
      type: { type: string, validation: { $valid_values: [ $value, [ OnDelete, RollingUpdate, "" ] ] }, required: false }

  StorageOSPersistentVolumeSource:
    properties:
      fsType: { type: string, required: false }
      readOnly: { type: boolean, required: false }
      secretRef: { type: ObjectReference, required: false }
      volumeName: { type: string, required: false }
      volumeNamespace: { type: string, required: false }

  StorageOSVolumeSource:
    properties:
      fsType: { type: string, required: false }
      readOnly: { type: boolean, required: false }
      secretRef: { type: LocalObjectReference, required: false }
      volumeName: { type: string, required: false }
      volumeNamespace: { type: string, required: false }

  Subject:
    properties:
      apiGroup: { type: string, required: false }
      kind: { type: string }
      name: { type: string }
      namespace: { type: string, required: false }

  Subject2:
    properties:
      group: { type: GroupSubject, required: false }
      kind: { type: string }
      serviceAccount: { type: ServiceAccountSubject, required: false }
      user: { type: UserSubject, required: false }

  SuccessPolicy:
    properties:
      rules: { type: list, entry_schema: { type: SuccessPolicyRule } }

  SuccessPolicyRule:
    properties:
      succeededCount: { type: integer, required: false }
      succeededIndexes: { type: string, required: false }

  Sysctl:
    properties:
      name: { type: string }
      value: { type: string }

  TCPSocketAction:
    properties:
      host: { type: string, required: false }
      port: { type: IntOrString }

  Taint:
    properties:
      effect: { type: string, validation: { $valid_values: [ $value, [ NoExecute, NoSchedule, PreferNoSchedule ] ] } }
      key: { type: string }
      timeAdded: { type: string, required: false }
      value: { type: string, required: false }

  TokenRequest:
    properties:
      audience: { type: string }
      expirationSeconds: { type: integer, required: false }

  Toleration:
    properties:
      effect: { type: string, validation: { $valid_values: [ $value, [ NoExecute, NoSchedule, PreferNoSchedule, "" ] ] }, required: false }
      key: { type: string, required: false }
      operator: { type: string, validation: { $valid_values: [ $value, [ Equal, Exists, "" ] ] }, required: false }
      tolerationSeconds: { type: integer, required: false }
      value: { type: string, required: false }

  TopologySelectorLabelRequirement:
    properties:
      key: { type: string }
      values: { type: list, entry_schema: { type: string } }

  TopologySelectorTerm:
    properties:
      matchLabelExpressions: { type: list, entry_schema: { type: TopologySelectorLabelRequirement }, required: false }

  TopologySpreadConstraint:
    properties:
      labelSelector: { type: LabelSelector, required: false }
      matchLabelKeys: { type: list, entry_schema: { type: string }, required: false }
      maxSkew: { type: integer }
      minDomains: { type: integer, required: false }
      nodeAffinityPolicy: { type: string, validation: { $valid_values: [ $value, [ Honor, Ignore, "" ] ] }, required: false }
      nodeTaintsPolicy: { type: string, validation: { $valid_values: [ $value, [ Honor, Ignore, "" ] ] }, required: false }
      topologyKey: { type: string }
      whenUnsatisfiable: { type: string, validation: { $valid_values: [ $value, [ DoNotSchedule, ScheduleAnyway ] ] } }

  TypeChecking:
    properties:
      expressionWarnings: { type: list, entry_schema: { type: ExpressionWarning }, required: false }

  TypedLocalObjectReference:
    properties:
      apiGroup: { type: string, required: false }
      kind: { type: string }
      name: { type: string }

  TypedObjectReference:
    properties:
      apiGroup: { type: string, required: false }
      kind: { type: string }
      name: { type: string }
      namespace: { type: string, required: false }

  UncountedTerminatedPods:
    properties:
      failed: { type: list, entry_schema: { type: string }, required: false }
      succeeded: { type: list, entry_schema: { type: string }, required: false }

  UserSubject:
    properties:
      name: { type: string }

  ValidatingAdmissionPolicyBindingSpec:
    properties:
      matchResources: { type: MatchResources, required: false }
      paramRef: { type: ParamRef, required: false }
      policyName: { type: string, required: false }
      validationActions: { type: list, entry_schema: { type: string, validation: { $valid_values: [ $value, [ Audit, Deny, Warn ] ] } }, required: false }

  ValidatingAdmissionPolicySpec:
    properties:
      auditAnnotations: { type: list, entry_schema: { type: AuditAnnotation }, required: false }
      failurePolicy: { type: string, validation: { $valid_values: [ $value, [ Fail, Ignore, "" ] ] }, required: false }
      matchConditions: { type: list, entry_schema: { type: MatchCondition }, required: false }
      matchConstraints: { type: MatchResources, required: false }
      paramKind: { type: ParamKind, required: false }
      validations: { type: list, entry_schema: { type: Validation }, required: false }
      variables: { type: list, entry_schema: { type: Variable }, required: false }

  ValidatingAdmissionPolicyStatus:
    properties:
      conditions: { type: list, entry_schema: { type: Condition }, required: false }
      observedGeneration: { type: integer, required: false }
      typeChecking: { type: TypeChecking, required: false }

  ValidatingWebhook:
    properties:
      admissionReviewVersions: { type: list, entry_schema: { type: string } }
      clientConfig: { type: WebhookClientConfig2 }
      failurePolicy: { type: string, validation: { $valid_values: [ $value, [ Fail, Ignore, "" ] ] }, required: false }
      matchConditions: { type: list, entry_schema: { type: MatchCondition }, required: false }
      matchPolicy: { type: string, validation: { $valid_values: [ $value, [ Equivalent, Exact, "" ] ] }, required: false }
      name: { type: string }
      namespaceSelector: { type: LabelSelector, required: false }
      objectSelector: { type: LabelSelector, required: false }
      rules: { type: list, entry_schema: { type: RuleWithOperations }, required: false }
      sideEffects: { type: string, validation: { $valid_values: [ $value, [ None, NoneOnDryRun, Some, Unknown ] ] } }
      timeoutSeconds: { type: integer, required: false }

  Validation:
    properties:
      expression: { type: string }
      message: { type: string, required: false }
      messageExpression: { type: string, required: false }
      reason: { type: string, required: false }

  Variable:
    properties:
      expression: { type: string }
      name: { type: string }

  Volume:
    properties:
      awsElasticBlockStore: { type: AWSElasticBlockStoreVolumeSource, required: false }
      azureDisk: { type: AzureDiskVolumeSource, required: false }
      azureFile: { type: AzureFileVolumeSource, required: false }
      cephfs: { type: CephFSVolumeSource, required: false }
      cinder: { type: CinderVolumeSource, required: false }
      configMap: { type: ConfigMapVolumeSource, required: false }
      csi: { type: CSIVolumeSource, required: false }
      downwardAPI: { type: DownwardAPIVolumeSource, required: false }
      emptyDir: { type: EmptyDirVolumeSource, required: false }
      ephemeral: { type: EphemeralVolumeSource, required: false }
      fc: { type: FCVolumeSource, required: false }
      flexVolume: { type: FlexVolumeSource, required: false }
      flocker: { type: FlockerVolumeSource, required: false }
      gcePersistentDisk: { type: GCEPersistentDiskVolumeSource, required: false }
      gitRepo: { type: GitRepoVolumeSource, required: false }
      glusterfs: { type: GlusterfsVolumeSource, required: false }
      hostPath: { type: HostPathVolumeSource, required: false }
      image: { type: ImageVolumeSource, required: false }
      iscsi: { type: ISCSIVolumeSource, required: false }
      name: { type: string }
      nfs: { type: NFSVolumeSource, required: false }
      persistentVolumeClaim: { type: PersistentVolumeClaimVolumeSource, required: false }
      photonPersistentDisk: { type: PhotonPersistentDiskVolumeSource, required: false }
      portworxVolume: { type: PortworxVolumeSource, required: false }
      projected: { type: ProjectedVolumeSource, required: false }
      quobyte: { type: QuobyteVolumeSource, required: false }
      rbd: { type: RBDVolumeSource, required: false }
      scaleIO: { type: ScaleIOVolumeSource, required: false }
      secret: { type: SecretVolumeSource, required: false }
      storageos: { type: StorageOSVolumeSource, required: false }
      vsphereVolume: { type: VsphereVirtualDiskVolumeSource, required: false }

  VolumeAttachmentSource:
    properties:
      inlineVolumeSpec: { type: PersistentVolumeSpec, required: false }
      persistentVolumeName: { type: string, required: false }

  VolumeAttachmentSpec:
    properties:
      attacher: { type: string }
      nodeName: { type: string }
      source: { type: VolumeAttachmentSource }

  VolumeAttachmentStatus:
    properties:
      attachError: { type: VolumeError, required: false }
      attached: { type: boolean, required: false }
      attachmentMetadata: { type: map, entry_schema: { type: string }, required: false }
      detachError: { type: VolumeError, required: false }

  VolumeDevice:
    properties:
      devicePath: { type: string }
      name: { type: string }

  VolumeError:
    properties:
      errorCode: { type: integer, required: false }
      message: { type: string, required: false }
      time: { type: string, required: false }

  VolumeMount:
    properties:
      mountPath: { type: string }
      mountPropagation: { type: string, validation: { $valid_values: [ $value, [ Bidirectional, HostToContainer, None, "" ] ] }, required: false }
      name: { type: string }
      readOnly: { type: boolean, required: false }
      recursiveReadOnly: { type: string, required: false }
      subPath: { type: string, required: false }
      subPathExpr: { type: string, required: false }

  VolumeMountStatus:
    properties:
      mountPath: { type: string, required: false }
      name: { type: string, required: false }
      readOnly: { type: boolean, required: false }
      recursiveReadOnly: { type: string, required: false }

  VolumeNodeAffinity:
    properties:
      required: { type: NodeSelector, required: false }

  VolumeNodeResources:
    properties:
      count: { type: integer, required: false }

  VolumeProjection:
    properties:
      clusterTrustBundle: { type: ClusterTrustBundleProjection, required: false }
      configMap: { type: ConfigMapProjection, required: false }
      downwardAPI: { type: DownwardAPIProjection, required: false }
      podCertificate: { type: PodCertificateProjection, required: false }
      secret: { type: SecretProjection, required: false }
      serviceAccountToken: { type: ServiceAccountTokenProjection, required: false }

  VolumeResourceRequirements:
    properties:
      limits: { type: map, entry_schema: { type: Quantity }, required: false }
      requests: { type: map, entry_schema: { type: Quantity }, required: false }

  VsphereVirtualDiskVolumeSource:
    properties:
      fsType: { type: string, required: false }
      storagePolicyID: { type: string, required: false }
      storagePolicyName: { type: string, required: false }
      volumePath: { type: string }

  WebhookClientConfig:
    properties:
      caBundle: { type: string, required: false }
      service: { type: ServiceReference2, required: false }
      url: { type: string, required: false }

  WebhookClientConfig2:
    properties:
      caBundle: { type: string, required: false }
      service: { type: ServiceReference3, required: false }
      url: { type: string, required: false }

  WebhookConversion:
    properties:
      clientConfig: { type: WebhookClientConfig, required: false }
      conversionReviewVersions: { type: list, entry_schema: { type: string } }

  WeightedPodAffinityTerm:
    properties:
      podAffinityTerm: { type: PodAffinityTerm }
      weight: { type: integer }

  WindowsSecurityContextOptions:
    properties:
      gmsaCredentialSpec: { type: string, required: false }
      gmsaCredentialSpecName: { type: string, required: false }
      hostProcess: { type: boolean, required: false }
      runAsUserName: { type: string, required: false }

node_types:
  APIService:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: apiregistration.k8s.io, version: v1, kind: APIService }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: APIServiceSpec, required: false }
    attributes:
      status: { type: APIServiceStatus }

  CSIDriver:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: storage.k8s.io, version: v1, kind: CSIDriver }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: CSIDriver.spec }

  CSINode:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: storage.k8s.io, version: v1, kind: CSINode }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: CSINodeSpec }

  CSIStorageCapacity:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: storage.k8s.io, version: v1, kind: CSIStorageCapacity }
      x-kubernetes-scope: Namespaced
    properties:
      capacity: { type: Quantity, required: false }
      maximumVolumeSize: { type: Quantity, required: false }
      nodeTopology: { type: LabelSelector, required: false, mutability: immutable }
      storageClassName: { type: string, mutability: immutable }

  CertificateSigningRequest:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: certificates.k8s.io, version: v1, kind: CertificateSigningRequest }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: CertificateSigningRequestSpec }
    attributes:
      status: { type: CertificateSigningRequestStatus }

  ClusterRole:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: rbac.authorization.k8s.io, version: v1, kind: ClusterRole }
      x-kubernetes-scope: Cluster
    properties:
      aggregationRule: { type: AggregationRule, required: false }
      rules: { type: list, entry_schema: { type: PolicyRule }, required: false }

  ClusterRoleBinding:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: rbac.authorization.k8s.io, version: v1, kind: ClusterRoleBinding }
      x-kubernetes-scope: Cluster
    properties:
      roleRef: { type: RoleRef, mutability: immutable }
      subjects: { type: list, entry_schema: { type: Subject }, required: false }

  ConfigMap:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: ConfigMap }
      x-kubernetes-scope: Namespaced
    properties:
      binaryData: { type: map, entry_schema: { type: string }, required: false }
      data: { type: map, entry_schema: { type: string }, required: false }
      immutable: { type: boolean, required: false }

  ControllerRevision:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: apps, version: v1, kind: ControllerRevision }
      x-kubernetes-scope: Namespaced
    properties:
      data: { type: Any, required: false, mutability: immutable }
      revision: { type: integer }

  CronJob:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: batch, version: v1, kind: CronJob }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: CronJobSpec, required: false }
    attributes:
      status: { type: CronJobStatus }

  CustomResourceDefinition:
    derived_from: Object
    protect: true
    metadata:
      x-kubernetes-group-version-kind: { group: apiextensions.k8s.io, version: v1, kind: CustomResourceDefinition }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: CustomResourceDefinition.spec }
    attributes:
      status: { type: CustomResourceDefinitionStatus }

  DaemonSet:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: apps, version: v1, kind: DaemonSet }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: DaemonSet.spec, required: false }
    attributes:
      status: { type: DaemonSetStatus }

  Deployment:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: apps, version: v1, kind: Deployment }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: Deployment.spec, required: false }
    attributes:
      status: { type: DeploymentStatus }

  DeviceClass:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: resource.k8s.io, version: v1, kind: DeviceClass }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: DeviceClassSpec }

  EndpointSlice:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: discovery.k8s.io, version: v1, kind: EndpointSlice }
      x-kubernetes-scope: Namespaced
    properties:
      addressType: { type: string, validation: { $valid_values: [ $value, [ FQDN, IPv4, IPv6 ] ] }, mutability: immutable }
      endpoints: { type: list, entry_schema: { type: Endpoint } }
      ports: { type: list, entry_schema: { type: EndpointPort }, required: false }

  Endpoints:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: Endpoints }
      x-kubernetes-scope: Namespaced
    properties:
      subsets: { type: list, entry_schema: { type: EndpointSubset }, required: false }

  Event:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: Event }
      x-kubernetes-scope: Namespaced
    properties:
      action: { type: string, required: false }
      count: { type: integer, required: false }
      eventTime: { type: string, required: false }
      firstTimestamp: { type: string, required: false }
      involvedObject: { type: ObjectReference }
      lastTimestamp: { type: string, required: false }
      message: { type: string, required: false }
      reason: { type: string, required: false }
      related: { type: ObjectReference, required: false }
      reportingComponent: { type: string, required: false }
      reportingInstance: { type: string, required: false }
      series: { type: EventSeries, required: false }
      source: { type: EventSource, required: false }
      type: { type: string, required: false }

  Event.events:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: events.k8s.io, version: v1, kind: Event }
      x-kubernetes-scope: Namespaced
    properties:
      action: { type: string, required: false }
      deprecatedCount: { type: integer, required: false }
      deprecatedFirstTimestamp: { type: string, required: false }
      deprecatedLastTimestamp: { type: string, required: false }
      deprecatedSource: { type: EventSource, required: false }
      eventTime: { type: string }
      note: { type: string, required: false }
      reason: { type: string, required: false }
      regarding: { type: ObjectReference, required: false }
      related: { type: ObjectReference, required: false }
      reportingController: { type: string, required: false }
      reportingInstance: { type: string, required: false }
      series: { type: EventSeries2, required: false }
      type: { type: string, required: false }

  FlowSchema:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: flowcontrol.apiserver.k8s.io, version: v1, kind: FlowSchema }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: FlowSchemaSpec, required: false }
    attributes:
      status: { type: FlowSchemaStatus }

  HorizontalPodAutoscaler:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: autoscaling, version: v2, kind: HorizontalPodAutoscaler }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: HorizontalPodAutoscalerSpec, required: false }
    attributes:
      status: { type: HorizontalPodAutoscalerStatus }

  IPAddress:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: networking.k8s.io, version: v1, kind: IPAddress }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: IPAddress.spec, required: false }

  Ingress:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: networking.k8s.io, version: v1, kind: Ingress }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: IngressSpec, required: false }
    attributes:
      status: { type: IngressStatus }

  IngressClass:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: networking.k8s.io, version: v1, kind: IngressClass }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: IngressClass.spec, required: false }

  Job:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: batch, version: v1, kind: Job }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: Job.spec, required: false }
    attributes:
      status: { type: JobStatus }

  Lease:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: coordination.k8s.io, version: v1, kind: Lease }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: LeaseSpec, required: false }

  LimitRange:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: LimitRange }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: LimitRangeSpec, required: false }

  MutatingWebhookConfiguration:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: admissionregistration.k8s.io, version: v1, kind: MutatingWebhookConfiguration }
      x-kubernetes-scope: Cluster
    properties:
      webhooks: { type: list, entry_schema: { type: MutatingWebhook }, required: false }

  Namespace:
    derived_from: Object
    protect: true
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: Namespace }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: NamespaceSpec, required: false }
    attributes:
      status: { type: NamespaceStatus }

  NetworkPolicy:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: networking.k8s.io, version: v1, kind: NetworkPolicy }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: NetworkPolicySpec, required: false }

  Node:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: Node }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: NodeSpec, required: false }
    attributes:
      status: { type: NodeStatus }

  Object:
    replace: delete-first
    properties:
      metadata: { type: Object.metadata, default: {} }
    attributes:
      uid: { type: string, mutability: immutable }
      ready: { type: boolean }
    capabilities:
      existence: Existence
    requirements:
    - dependency: { capability: Existence, relationship: ComesAfter, count_range: [ 0, UNBOUNDED ] }

  PersistentVolume:
    derived_from: Object
    protect: true
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: PersistentVolume }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: PersistentVolume.spec, required: false }
    attributes:
      status: { type: PersistentVolumeStatus }

  PersistentVolumeClaim:
    derived_from: Object
    protect: true
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: PersistentVolumeClaim }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: PersistentVolumeClaim.spec, required: false }
    attributes:
      status: { type: PersistentVolumeClaimStatus }
      volume_name: { type: string, mutability: immutable }

  Pod:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: Pod }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: Pod.spec, required: false }
    attributes:
      status: { type: PodStatus }

  PodDisruptionBudget:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: policy, version: v1, kind: PodDisruptionBudget }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: PodDisruptionBudgetSpec, required: false }
    attributes:
      status: { type: PodDisruptionBudgetStatus }

  PodTemplate:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: PodTemplate }
      x-kubernetes-scope: Namespaced
    properties:
      template: { type: PodTemplateSpec, required: false }

  PriorityClass:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: scheduling.k8s.io, version: v1, kind: PriorityClass }
      x-kubernetes-scope: Cluster
    properties:
      description: { type: string, required: false }
      globalDefault: { type: boolean, required: false }
      preemptionPolicy: { type: string, validation: { $valid_values: [ $value, [ Never, PreemptLowerPriority ] ] }, required: false, mutability: immutable }
      value: { type: integer, mutability: immutable }

  PriorityLevelConfiguration:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: flowcontrol.apiserver.k8s.io, version: v1, kind: PriorityLevelConfiguration }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: PriorityLevelConfigurationSpec, required: false }
    attributes:
      status: { type: PriorityLevelConfigurationStatus }

  ReplicaSet:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: apps, version: v1, kind: ReplicaSet }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: ReplicaSet.spec, required: false }
    attributes:
      status: { type: ReplicaSetStatus }

  ReplicationController:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: ReplicationController }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: ReplicationControllerSpec, required: false }
    attributes:
      status: { type: ReplicationControllerStatus }

  ResourceClaim:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: resource.k8s.io, version: v1, kind: ResourceClaim }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: ResourceClaimSpec, mutability: immutable }
    attributes:
      status: { type: ResourceClaimStatus }

  ResourceClaimTemplate:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: resource.k8s.io, version: v1, kind: ResourceClaimTemplate }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: ResourceClaimTemplateSpec, mutability: immutable }

  ResourceQuota:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: ResourceQuota }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: ResourceQuota.spec, required: false }
    attributes:
      status: { type: ResourceQuotaStatus }

  ResourceSlice:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: resource.k8s.io, version: v1, kind: ResourceSlice }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: ResourceSliceSpec }

  Role:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: rbac.authorization.k8s.io, version: v1, kind: Role }
      x-kubernetes-scope: Namespaced
    properties:
      rules: { type: list, entry_schema: { type: PolicyRule }, required: false }

  RoleBinding:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: rbac.authorization.k8s.io, version: v1, kind: RoleBinding }
      x-kubernetes-scope: Namespaced
    properties:
      roleRef: { type: RoleRef, mutability: immutable }
      subjects: { type: list, entry_schema: { type: Subject }, required: false }

  RuntimeClass:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: node.k8s.io, version: v1, kind: RuntimeClass }
      x-kubernetes-scope: Cluster
    properties:
      handler: { type: string, mutability: immutable }
      overhead: { type: Overhead, required: false }
      scheduling: { type: Scheduling, required: false }

  Secret:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: Secret }
      x-kubernetes-scope: Namespaced
    properties:
      data: { type: map, entry_schema: { type: string }, required: false }
      immutable: { type: boolean, required: false }
      stringData: { type: map, entry_schema: { type: string }, required: false }
      type: { type: string, required: false, mutability: immutable }

  Service:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: Service }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: Service.spec, required: false }
    attributes:
      status: { type: ServiceStatus }
      cluster_ip: { type: string, mutability: immutable }

  ServiceAccount:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: "", version: v1, kind: ServiceAccount }
      x-kubernetes-scope: Namespaced
    properties:
      automountServiceAccountToken: { type: boolean, required: false }
      imagePullSecrets: { type: list, entry_schema: { type: LocalObjectReference }, required: false }
      secrets: { type: list, entry_schema: { type: ObjectReference }, required: false }

  ServiceCIDR:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: networking.k8s.io, version: v1, kind: ServiceCIDR }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: ServiceCIDRSpec, required: false }
    attributes:
      status: { type: ServiceCIDRStatus }

  StatefulSet:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: apps, version: v1, kind: StatefulSet }
      x-kubernetes-scope: Namespaced
    properties:
      spec: { type: StatefulSet.spec, required: false }
    attributes:
      status: { type: StatefulSetStatus }

  StorageClass:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: storage.k8s.io, version: v1, kind: StorageClass }
      x-kubernetes-scope: Cluster
    properties:
      allowVolumeExpansion: { type: boolean, required: false }
      allowedTopologies: { type: list, entry_schema: { type: TopologySelectorTerm }, required: false }
      mountOptions: { type: list, entry_schema: { type: string }, required: false }
      parameters: { type: map, entry_schema: { type: string }, required: false, mutability: immutable }
      provisioner: { type: string, mutability: immutable }
      reclaimPolicy: { type: string, validation: { $valid_values: [ $value, [ Delete, Recycle, Retain ] ] }, required: false, mutability: immutable }
      volumeBindingMode: { type: string, validation: { $valid_values: [ $value, [ Immediate, WaitForFirstConsumer ] ] }, required: false, mutability: immutable }

  ValidatingAdmissionPolicy:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: admissionregistration.k8s.io, version: v1, kind: ValidatingAdmissionPolicy }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: ValidatingAdmissionPolicySpec, required: false }
    attributes:
      status: { type: ValidatingAdmissionPolicyStatus }

  ValidatingAdmissionPolicyBinding:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: admissionregistration.k8s.io, version: v1, kind: ValidatingAdmissionPolicyBinding }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: ValidatingAdmissionPolicyBindingSpec, required: false }

  ValidatingWebhookConfiguration:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: admissionregistration.k8s.io, version: v1, kind: ValidatingWebhookConfiguration }
      x-kubernetes-scope: Cluster
    properties:
      webhooks: { type: list, entry_schema: { type: ValidatingWebhook }, required: false }

  VolumeAttachment:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: storage.k8s.io, version: v1, kind: VolumeAttachment }
      x-kubernetes-scope: Cluster
    properties:
      spec: { type: VolumeAttachmentSpec, mutability: immutable }
    attributes:
      status: { type: VolumeAttachmentStatus }

  VolumeAttributesClass:
    derived_from: Object
    metadata:
      x-kubernetes-group-version-kind: { group: storage.k8s.io, version: v1, kind: VolumeAttributesClass }
      x-kubernetes-scope: Cluster
    properties:
      driverName: { type: string, mutability: immutable }
      parameters: { type: map, entry_schema: { type: string }, required: false, mutability: immutable }
