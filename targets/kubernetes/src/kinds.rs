//! Kinds of objects, and what we know of the built-in ones that their schemas do not say.
//!
//! The tables name a kind as kubectl does: `Service`, or with its group as in `Deployment.apps`.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// The metadata that binds a node type to a kind.
pub const KIND_KEY: &str = "x-kubernetes-group-version-kind";
/// The metadata that says whether its objects are `Namespaced` or belong to the `Cluster`.
pub const SCOPE_KEY: &str = "x-kubernetes-scope";

pub const CLAIM: &str = "PersistentVolumeClaim";
pub const CLUSTER_ROLE: &str = "ClusterRole.rbac.authorization.k8s.io";
pub const CONFIG_MAP: &str = "ConfigMap";
pub const DEFINITION: &str = "CustomResourceDefinition.apiextensions.k8s.io";
pub const JOB: &str = "Job.batch";
pub const NAMESPACE: &str = "Namespace";
pub const SECRET: &str = "Secret";
pub const SERVICE: &str = "Service";
pub const STATEFUL_SET: &str = "StatefulSet.apps";

/// The only fields that may hold a secret, and only in a Secret.
pub const SECRET_FIELDS: [&str; 2] = ["data", "stringData"];

/// Deleting one of these loses data, so they are protected unless a template says otherwise.
pub const PROTECTED: [&str; 4] = [CLAIM, DEFINITION, NAMESPACE, "PersistentVolume"];

/// An attribute that shows what the server allocates. It is a string.
pub struct Allocated {
    pub kind: &'static str,
    pub attribute: &'static str,
    pub pointer: &'static str,
}

pub const ALLOCATED: [Allocated; 2] = [
    Allocated { kind: "Service", attribute: "cluster_ip", pointer: "/spec/clusterIP" },
    Allocated { kind: CLAIM, attribute: "volume_name", pointer: "/spec/volumeName" },
];

/// The fields that the server does not let an update change. .ci/check-kubernetes tries each of them.
/// A path has one or two steps.
const IMMUTABLE: &[(&str, &str)] = &[
    ("CSIDriver.storage.k8s.io", "spec.attachRequired spec.volumeLifecycleModes"),
    ("CSIStorageCapacity.storage.k8s.io", "nodeTopology storageClassName"),
    ("ClusterRoleBinding.rbac.authorization.k8s.io", "roleRef"),
    ("ControllerRevision.apps", "data"),
    (DEFINITION, "spec.scope"),
    ("DaemonSet.apps", "spec.selector"),
    ("Deployment.apps", "spec.selector"),
    ("EndpointSlice.discovery.k8s.io", "addressType"),
    ("IPAddress.networking.k8s.io", "spec.parentRef"),
    ("IngressClass.networking.k8s.io", "spec.controller"),
    (
        "Job.batch",
        "spec.backoffLimitPerIndex spec.completionMode spec.completions spec.managedBy spec.podFailurePolicy \
         spec.selector spec.successPolicy spec.template",
    ),
    ("PersistentVolume", "spec.csi spec.hostPath spec.local spec.nfs spec.nodeAffinity spec.volumeMode"),
    (
        CLAIM,
        "spec.accessModes spec.dataSource spec.dataSourceRef spec.selector spec.storageClassName spec.volumeMode \
         spec.volumeName",
    ),
    (
        "Pod",
        "spec.affinity spec.automountServiceAccountToken spec.containers spec.dnsPolicy spec.hostNetwork \
         spec.hostname spec.imagePullSecrets spec.initContainers spec.nodeName spec.nodeSelector \
         spec.restartPolicy spec.schedulerName spec.securityContext spec.serviceAccountName spec.subdomain \
         spec.volumes",
    ),
    ("PriorityClass.scheduling.k8s.io", "preemptionPolicy value"),
    ("ReplicaSet.apps", "spec.selector"),
    ("ResourceClaim.resource.k8s.io", "spec"),
    ("ResourceClaimTemplate.resource.k8s.io", "spec"),
    ("ResourceQuota", "spec.scopes"),
    ("RoleBinding.rbac.authorization.k8s.io", "roleRef"),
    ("RuntimeClass.node.k8s.io", "handler"),
    (SECRET, "type"),
    ("Service", "spec.clusterIP spec.loadBalancerClass"),
    ("StatefulSet.apps", "spec.podManagementPolicy spec.selector spec.serviceName spec.volumeClaimTemplates"),
    ("StorageClass.storage.k8s.io", "parameters provisioner reclaimPolicy volumeBindingMode"),
    ("VolumeAttachment.storage.k8s.io", "spec"),
    ("VolumeAttributesClass.storage.k8s.io", "driverName parameters"),
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Kind {
    /// Empty for the core group.
    pub group: String,
    pub version: String,
    #[serde(rename = "kind")]
    pub name: String,
}

impl Kind {
    pub fn of_manifest(manifest: &Json) -> Option<Self> {
        let api_version = manifest["apiVersion"].as_str()?;
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        Some(Self { group: group.into(), version: version.into(), name: manifest["kind"].as_str()?.into() })
    }

    /// Reads the value of [`KIND_KEY`]. The community's profile writes the core group as an empty map.
    pub fn of_binding(binding: &Json) -> Option<Self> {
        let binding = match binding.as_array().map(Vec::as_slice) {
            Some([only]) => only,
            _ => binding,
        };
        let group = binding["group"].as_str().unwrap_or_default().into();
        Some(Self { group, version: binding["version"].as_str()?.into(), name: binding["kind"].as_str()?.into() })
    }

    /// The [`key`](Self::key) of the kind that a CustomResourceDefinition defines.
    pub fn key_defined_by(spec: &Json) -> Option<String> {
        Some(format!("{}.{}", spec["names"]["kind"].as_str()?, spec["group"].as_str()?))
    }

    pub fn api_version(&self) -> String {
        if self.group.is_empty() { self.version.clone() } else { format!("{}/{}", self.group, self.version) }
    }

    /// The same for all its versions.
    pub fn key(&self) -> String {
        if self.group.is_empty() { self.name.clone() } else { format!("{}.{}", self.name, self.group) }
    }

    pub fn is(&self, key: &str) -> bool {
        key.split_once('.').unwrap_or((key, "")) == (self.name.as_str(), self.group.as_str())
    }

    pub fn is_protected(&self) -> bool {
        PROTECTED.iter().any(|key| self.is(key))
    }

    /// Whether the cluster deletes claims together with this object.
    pub fn takes_claims_along(&self, live: &Json) -> bool {
        let spec = &live["spec"];
        self.is(STATEFUL_SET)
            && spec["persistentVolumeClaimRetentionPolicy"]["whenDeleted"] == "Delete"
            && !spec["volumeClaimTemplates"][0].is_null()
    }

    /// The field of `spec` in which the server fills in a `rollingUpdate`, and then refuses any other `type`.
    pub fn strategy_field(&self) -> Option<&'static str> {
        let known = [("Deployment.apps", "strategy"), (STATEFUL_SET, "updateStrategy")];
        known.into_iter().find(|(key, _)| self.is(key)).map(|(_, field)| field)
    }

    fn immutable_paths(&self) -> impl Iterator<Item = &'static str> {
        IMMUTABLE.iter().filter(|(key, _)| self.is(key)).flat_map(|(_, paths)| paths.split(' '))
    }

    /// Whether a top-level field is immutable as a whole.
    pub fn is_immutable(&self, field: &str) -> bool {
        self.immutable_paths().any(|path| path == field)
    }

    /// The immutable fields inside a top-level field, other than `metadata`.
    pub fn immutable_inside(&self, field: &str) -> Vec<&'static str> {
        self.immutable_paths().filter_map(|path| path.strip_prefix(field)?.strip_prefix('.')).collect()
    }
}
