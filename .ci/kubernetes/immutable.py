"""Tries a change to each field that the built-in profile calls immutable, and to some others, as a dry run."""

import json
import re
from dataclasses import dataclass, field

from control_plane import Json
from harness import MERGE, Story, pod_template, same, workload
from reading import PROFILE


@dataclass
class Sample:
    """An object, and by path the patches that the server must refuse and must take."""

    kind: str
    api: str
    plural: str
    body: Json
    refused: dict[str, Json]
    taken: dict[str, Json] = field(default_factory=dict)


def spec(**values: Json) -> dict[str, Json]:
    return {f"spec.{name}": {"spec": {name: value}} for name, value in values.items()}


def top(**values: Json) -> dict[str, Json]:
    return {name: {name: value} for name, value in values.items()}


RBAC = "rbac.authorization.k8s.io/v1"
NETWORKING = "networking.k8s.io/v1"
STORAGE = "storage.k8s.io/v1"
RESOURCE = "resource.k8s.io/v1"

# The pods' labels change with it, so that nothing else is wrong with the patch.
SELECTOR = {"spec.selector": {"spec": workload("other")}}
TEMPLATE = spec(template=pod_template("a", containers=[{"name": "main", "image": "a:2"}]))
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
VOLUME = {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"}}
BINDING = {"roleRef": {"kind": "ClusterRole", "name": "a"}}
SUBJECTS = top(subjects=[{"kind": "User", "name": "nobody"}])
SOURCE = {"kind": "PersistentVolumeClaim", "name": "other"}
JOB = {"suspend": True, "template": pod_template("a", restartPolicy="Never"), "completions": 2}
SCHEMA = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
DEFINITION = {"group": "fixed.example.com", "names": {"kind": "Thing", "plural": "things"}, "versions": [SCHEMA]}


def on_node(name: str) -> Json:
    return {"nodeSelectorTerms": [{"matchExpressions": [{"key": "a", "operator": "In", "values": [name]}]}]}


def devices(name: str) -> Json:
    return {"devices": {"requests": [{"name": name, "exactly": {"deviceClassName": "a"}}]}}


def volume(source: str, before: Json, after: Json, **more: Json) -> Sample:
    body = {"spec": VOLUME | {source: before, "nodeAffinity": {"required": on_node("a")}}}
    taken = spec(persistentVolumeReclaimPolicy="Delete", capacity={"storage": "2Gi"})
    return Sample("PersistentVolume", "v1", "persistentvolumes", body, spec(**{source: after}, **more), taken)


SAMPLES = [
    Sample(
        "Deployment",
        "apps/v1",
        "deployments",
        {"spec": workload("a", replicas=0)},
        SELECTOR,
        TEMPLATE | spec(replicas=2),
    ),
    Sample("ReplicaSet", "apps/v1", "replicasets", {"spec": workload("a", replicas=0)}, SELECTOR, TEMPLATE),
    Sample("DaemonSet", "apps/v1", "daemonsets", {"spec": workload("a")}, SELECTOR, TEMPLATE),
    Sample(
        "StatefulSet",
        "apps/v1",
        "statefulsets",
        {"spec": workload("a", replicas=0, serviceName="a")},
        SELECTOR
        | spec(
            serviceName="b",
            podManagementPolicy="Parallel",
            volumeClaimTemplates=[{"metadata": {"name": "a"}, "spec": CLAIM}],
        ),
        TEMPLATE | spec(replicas=2, minReadySeconds=3),
    ),
    Sample(
        "ControllerRevision", "apps/v1", "controllerrevisions", {"revision": 1, "data": {"a": 1}}, top(data={"a": 2})
    ),
    Sample(
        "Service",
        "v1",
        "services",
        {"spec": {"type": "LoadBalancer", "loadBalancerClass": "a", "ports": [{"port": 1}]}},
        spec(clusterIP="10.96.200.200", loadBalancerClass="b"),
        spec(selector={"a": "b"}, sessionAffinity="ClientIP"),
    ),
    Sample(
        "Job",
        "batch/v1",
        "jobs",
        {"spec": JOB},
        spec(
            template=pod_template("a", containers=[{"name": "main", "image": "a:2"}]),
            selector={"matchLabels": {"app": "a"}},
            completions=3,
            completionMode="Indexed",
            managedBy="example.com/other",
            podFailurePolicy={"rules": [{"action": "Ignore", "onExitCodes": {"operator": "In", "values": [1]}}]},
        ),
        spec(parallelism=2, activeDeadlineSeconds=5),
    ),
    Sample(
        "Job",
        "batch/v1",
        "jobs",
        {"spec": JOB | {"completionMode": "Indexed", "backoffLimitPerIndex": 1}},
        spec(backoffLimitPerIndex=2, successPolicy={"rules": [{"succeededCount": 1}]}),
    ),
    Sample(
        "CronJob",
        "batch/v1",
        "cronjobs",
        {"spec": {"schedule": "0 3 * * *", "suspend": True, "jobTemplate": {"spec": JOB}}},
        {},
        spec(jobTemplate={"spec": {"completions": 3}}),
    ),
    Sample(
        "PersistentVolumeClaim",
        "v1",
        "persistentvolumeclaims",
        {"spec": CLAIM | {"storageClassName": "a", "volumeName": "a"}},
        spec(
            accessModes=["ReadWriteMany"],
            storageClassName="b",
            volumeMode="Block",
            volumeName="b",
            selector={"matchLabels": {"a": "b"}},
            dataSource=SOURCE,
            dataSourceRef=SOURCE,
        ),
    ),
    volume("hostPath", {"path": "/a"}, {"path": "/b"}, volumeMode="Block", nodeAffinity={"required": on_node("b")}),
    volume("local", {"path": "/a"}, {"path": "/b"}),
    volume("nfs", {"server": "a", "path": "/a"}, {"path": "/b"}),
    volume("csi", {"driver": "a", "volumeHandle": "a"}, {"volumeHandle": "b"}),
    Sample(
        "Pod",
        "v1",
        "pods",
        {"spec": pod_template("a", automountServiceAccountToken=False)["spec"]},
        spec(
            affinity={"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": on_node("a")}},
            automountServiceAccountToken=True,
            containers=[{"name": "main", "image": "a:1", "args": ["a"]}],
            dnsPolicy="Default",
            hostNetwork=True,
            hostname="a",
            imagePullSecrets=[{"name": "a"}],
            initContainers=[{"name": "first", "image": "a:1"}],
            nodeName="a",
            nodeSelector={"a": "b"},
            restartPolicy="Never",
            schedulerName="a",
            securityContext={"runAsUser": 1},
            serviceAccountName="a",
            subdomain="a",
            volumes=[{"name": "a", "emptyDir": {}}],
        ),
        spec(activeDeadlineSeconds=5),
    ),
    Sample(
        "Secret", "v1", "secrets", {"stringData": {"a": "a"}}, top(type="example.com/a"), top(stringData={"a": "b"})
    ),
    Sample("ConfigMap", "v1", "configmaps", {"data": {"a": "a"}}, {}, top(data={"a": "b"}, immutable=True)),
    Sample(
        "ResourceQuota",
        "v1",
        "resourcequotas",
        {"spec": {"hard": {"pods": "9"}}},
        spec(scopes=["BestEffort"]),
        spec(hard={"pods": "8"}),
    ),
    Sample("RoleBinding", RBAC, "rolebindings", BINDING, top(roleRef={"name": "b"}), SUBJECTS),
    Sample("ClusterRoleBinding", RBAC, "clusterrolebindings", BINDING, top(roleRef={"name": "b"}), SUBJECTS),
    Sample("EndpointSlice", "discovery.k8s.io/v1", "endpointslices", {"addressType": "IPv4"}, top(addressType="IPv6")),
    Sample(
        "IngressClass",
        NETWORKING,
        "ingressclasses",
        {"spec": {"controller": "a.example.com/a"}},
        spec(controller="a.example.com/b"),
    ),
    Sample(
        "IPAddress",
        NETWORKING,
        "ipaddresses",
        {"metadata": {"name": "192.0.2.1"}, "spec": {"parentRef": {"resource": "things", "name": "a"}}},
        spec(parentRef={"name": "b"}),
    ),
    Sample(
        "PriorityClass",
        "scheduling.k8s.io/v1",
        "priorityclasses",
        {"value": 1},
        top(value=2, preemptionPolicy="Never"),
        top(description="a"),
    ),
    Sample("RuntimeClass", "node.k8s.io/v1", "runtimeclasses", {"handler": "a"}, top(handler="b")),
    Sample(
        "StorageClass",
        STORAGE,
        "storageclasses",
        {"provisioner": "a"},
        top(provisioner="b", parameters={"a": "b"}, reclaimPolicy="Retain", volumeBindingMode="WaitForFirstConsumer"),
        top(allowVolumeExpansion=True),
    ),
    Sample(
        "CSIDriver",
        STORAGE,
        "csidrivers",
        {"spec": {}},
        spec(attachRequired=False, volumeLifecycleModes=["Ephemeral"]),
        spec(podInfoOnMount=True),
    ),
    Sample(
        "CSIStorageCapacity",
        STORAGE,
        "csistoragecapacities",
        {"storageClassName": "a"},
        top(storageClassName="b", nodeTopology={"matchLabels": {"a": "b"}}),
        top(capacity="1Gi"),
    ),
    Sample(
        "VolumeAttachment",
        STORAGE,
        "volumeattachments",
        {"spec": {"attacher": "a", "nodeName": "a", "source": {"persistentVolumeName": "a"}}},
        top(spec={"nodeName": "b"}),
    ),
    Sample(
        "VolumeAttributesClass",
        STORAGE,
        "volumeattributesclasses",
        {"driverName": "a", "parameters": {"a": "a"}},
        top(driverName="b", parameters={"a": "b"}),
    ),
    Sample("ResourceClaim", RESOURCE, "resourceclaims", {"spec": devices("a")}, top(spec=devices("b"))),
    Sample(
        "ResourceClaimTemplate",
        RESOURCE,
        "resourceclaimtemplates",
        {"spec": {"spec": devices("a")}},
        top(spec={"spec": devices("b")}),
    ),
    Sample(
        "CustomResourceDefinition",
        "apiextensions.k8s.io/v1",
        "customresourcedefinitions",
        {"metadata": {"name": "things.fixed.example.com"}, "spec": DEFINITION | {"scope": "Cluster"}},
        spec(scope="Namespaced"),
    ),
]

# How the server says that the change itself is the fault.
CANNOT_CHANGE = re.compile(
    r"immutable|may not change|cannot change|may not be changed|updates to .* are forbidden|may not add"
)


def immutable_fields(story: Story) -> None:
    types = json.loads(story.run("compile", PROFILE))["types"]
    marked = set()
    for kind, declared in types["node"].items():
        for name, definition in declared["properties"].items():
            inside = types["data"].get(definition["type"], {}).get("properties", {}) if name != "metadata" else {}
            paths = {name: definition} | {f"{name}.{key}": part for key, part in inside.items()}
            marked |= {(kind, path) for path, part in paths.items() if part.get("mutability") == "immutable"}
    same(sorted({(sample.kind, path) for sample in SAMPLES for path in sample.refused}), sorted(marked))

    wrong = []
    for number, sample in enumerate(SAMPLES):
        collection = story.path(sample.plural, sample.api)
        if types["node"][sample.kind]["metadata"]["x-kubernetes-scope"] == "Cluster":
            collection = collection.replace(f"/namespaces/{story.namespace}", "")
        body = {"apiVersion": sample.api, "kind": sample.kind, "metadata": {"name": f"sample-{number}"}} | sample.body
        path = f"{collection}/{story.send('POST', collection, body)['metadata']['name']}?dryRun=All"
        if sample.kind == "CustomResourceDefinition":
            story.kubectl("wait", "--for=condition=Established", "crd/things.fixed.example.com")
        for name, patch in (sample.refused | sample.taken).items():
            status, answer = story.plane.request("PATCH", path, patch, MERGE)
            is_refused = status == 422 and CANNOT_CHANGE.search(answer["message"])
            if not (is_refused if name in sample.refused else status == 200):
                wrong.append(f"{sample.kind} {name}: {status} {answer.get('message', '')[:300]}")
    assert not wrong, "\n".join(wrong)


STORIES = [immutable_fields]
