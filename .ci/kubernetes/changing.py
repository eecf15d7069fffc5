"""Stories in which the server or another manager has a say in what a change means."""

import json

from applying import APPS, uid
from control_plane import Json, eventually
from harness import Story, node, pod_template, same, says, workload

RBAC = "rbac.authorization.k8s.io/v1"
NETWORKING = "networking.k8s.io/v1"


def settle(story: Story, *arguments: object) -> str:
    printed = story.apply("--no-wait", *arguments)
    story.is_settled()
    return printed


def patch(story: Story, what: str, op: str, path: str, value: Json) -> None:
    story.kubectl("patch", what, "--type=json", "--patch", json.dumps([{"op": op, "path": path, "value": value}]))


def import_all(story: Story, *manifests: Json) -> str:
    (story.folder / "service.yaml").unlink(missing_ok=True)
    return story.run("import", "-", "-o", "service.yaml", answer="\n---\n".join(map(json.dumps, manifests)))


def stated_defaults(story: Story) -> None:
    """An object is replaced only if the server does not take the change in place."""

    def write(store: Json, claim: Json, secret: Json, front: Json) -> None:
        size = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
        claims = {
            "volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": size | claim}],
            "persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Delete"},
        }
        nodes = {
            "store": node("StatefulSet", spec=workload("store", replicas=0, **claims, **store)),
            "claim": node("PersistentVolumeClaim", spec=size | claim),
            "secret": node("Secret", **secret),
            "front": node("Service", spec={"ports": [{"port": 80}]} | front),
        }
        story.write(nodes)

    def uids() -> str:
        return story.kubectl("get", "statefulsets,pvc,secrets", "-o", "jsonpath={.items[*].metadata.uid}")

    headless = {"clusterIP": "None"}
    write({"podManagementPolicy": "OrderedReady"}, {"volumeMode": "Filesystem"}, {"type": "Opaque"}, headless)
    settle(story)
    before = uids()
    write({}, {}, {}, {})
    says(settle(story), "3 to update", "-/+ front[0]")
    same(uids(), before)
    assert story.get("services/front")["spec"]["clusterIP"] != "None"

    write({"updateStrategy": {"type": "OnDelete"}}, {}, {}, {})
    says(settle(story), "1 to update")
    write({"podManagementPolicy": "Parallel"}, {}, {}, {})
    says(story.apply(status=1), "`store` is protected")
    same(uids(), before)
    says(settle(story, "--unprotect", "store"), "-/+ store[0]")


def whole_values(story: Story) -> None:
    """What someone adds inside a value that is replaced as a whole is drift."""
    rule = {"apiGroups": [""], "resources": ["secrets"], "verbs": ["get"]}
    ingress = [{"from": [{"podSelector": {"matchLabels": {"a": "b"}}}]}]
    nodes = {
        "deny": node("NetworkPolicy", spec={"podSelector": {}}),
        "allow": node("NetworkPolicy", spec={"podSelector": {}, "ingress": ingress}),
        "role": node("Role", rules=[rule]),
        "secret": node("Secret", stringData={"a": "b"}),
    }
    story.write(nodes)
    settle(story)
    patch(story, "netpol/deny", "add", "/spec/podSelector", {"matchLabels": {"no": "one"}})
    patch(story, "netpol/allow", "add", "/spec/ingress/0/from/0/namespaceSelector", {})
    patch(story, "role/role", "add", "/rules/0/resourceNames", ["x"])
    patch(story, "secret/secret", "add", "/data/a", "eA==")
    says(settle(story), "4 to update", "properties.stringData differs from the cluster")
    same(story.get("networkpolicies/deny", NETWORKING)["spec"]["podSelector"], {})
    same(story.get("networkpolicies/allow", NETWORKING)["spec"]["ingress"], ingress)
    same(story.get("roles/role", RBAC)["rules"], [rule])


def other_entries(story: Story) -> None:
    """An entry whose key someone has changed is theirs, and a default does not stand in the way of an update."""

    def write(**spec: Json) -> None:
        container = {"name": "main", "image": "a", "volumeMounts": [{"name": "v", "mountPath": "/a"}]}
        template = pod_template("web", containers=[container], volumes=[{"name": "v", "emptyDir": {}}])
        web = node("Deployment", spec=workload("web", replicas=0, template=template, **spec))
        story.write({"web": web, "front": node("Service", spec={"ports": [{"name": "http", "port": 80}]})})

    write()
    settle(story)
    patch(story, "deployment/web", "replace", "/spec/template/spec/containers/0/volumeMounts/0/mountPath", "/b")
    printed = settle(story)
    assert '"/a"' in printed and '"/b"' not in printed, printed

    patch(story, "service/front", "replace", "/spec/ports/0/port", 81)
    says(story.apply("--no-wait", status=1), "Duplicate value", "`kubectl-patch`", "kubectl edit")
    patch(story, "service/front", "replace", "/spec/ports/0/port", 80)

    write(strategy={"type": "Recreate"})
    settle(story)
    same(story.get("deployments/web", APPS)["spec"]["strategy"], {"type": "Recreate"})
    write()
    settle(story)
    same(story.get("deployments/web", APPS)["spec"]["strategy"]["type"], "RollingUpdate")


def odd_values(story: Story) -> None:
    """What the server rounds, fills in or reads as YAML settles."""
    data = {"a": "\x7f \x85 \x92 \u2028 \ufeff \uffff"}
    container = {"name": "main", "image": "a", "imagePullPolicy": "", "resources": {"requests": {"cpu": "0.0001"}}}
    selectors = [{"matchLabels": {"rbac.authorization.k8s.io/aggregate-to-view": "true"}}]
    nodes = {
        "text": node("ConfigMap", data=data),
        "web": node("Deployment", spec=workload("web", template=pod_template("web", containers=[container]))),
        "front": node("Service", spec={"type": "", "sessionAffinity": "", "ports": [{"port": 80}]}),
        "gathered": node("ClusterRole", aggregationRule={"clusterRoleSelectors": selectors}, rules=[]),
    }
    story.write(nodes)
    story.apply("--no-wait")
    eventually("it has rules", lambda: story.kubectl("get", "clusterrole/gathered", "-o", "jsonpath={.rules[*]}"))
    story.is_settled()
    same(story.get("configmaps/text")["data"], data)


def odd_imports(story: Story) -> None:
    """An exported Job, a field named `$ref`, a default that cannot change, and what `import` cannot keep."""
    story.kubectl("create", "job", "once", "--image=a")
    job = story.get("jobs/once", "batch/v1")
    story.kubectl("delete", "job/once")
    fields = {
        "link": {"type": "object", "properties": {"$ref": {"type": "string"}}},
        "mode": {"type": "string", "default": "a", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]},
        "free": {"x-kubernetes-preserve-unknown-fields": True},
    }
    schema = {"type": "object", "properties": {"spec": {"type": "object", "properties": fields}}}
    definition = {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "odds.odd.example.com"},
        "spec": {
            "group": "odd.example.com",
            "scope": "Namespaced",
            "names": {"kind": "Odd", "plural": "odds"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}],
        },
    }

    def odd(**spec: Json) -> Json:
        return {"apiVersion": "odd.example.com/v1", "kind": "Odd", "metadata": {"name": "odd"}, "spec": spec}

    link = {"$ref": "x"}
    import_all(story, job, definition, odd(link=link, mode="a"))
    settle(story)
    before = uid(story.get("odds/odd", "odd.example.com/v1"))
    import_all(story, job, definition, odd(link=link))
    says(settle(story), "1 to update")
    after = story.get("odds/odd", "odd.example.com/v1")
    same((uid(after), after["spec"]), (before, {"link": link, "mode": "a"}))

    settings = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"k": None}}
    notes = import_all(story, definition, odd(free={"none": None, "big": 2**53 + 1}), settings)
    says(notes, "`spec.free.none` is null", "`spec.free.big` is so large", "`data.k` is null")


def watched_drift(story: Story) -> None:
    story.write({"front": node("Service", spec={"selector": {"a": "b"}, "ports": [{"port": 80}]})})
    story.apply()
    with story.started("watch.log", "observe", *story.target(), "--watch", "-o", "live.json"):
        story.await_text("live.json", "front")
        patch(story, "service/front", "replace", "/spec/selector/a", "c")
        story.await_text("watch.log", "front[0] has drifted in spec")
        story.apply()
        story.await_text("watch.log", "front[0] is as the service says")
        story.kubectl("delete", "service/front")
        story.await_text("watch.log", "front[0] is missing")


STORIES = [stated_defaults, whole_values, other_entries, odd_values, odd_imports, watched_drift]
