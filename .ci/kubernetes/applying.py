"""Stories in which `apply` succeeds."""

import base64
import json
import shutil

from control_plane import Json, eventually
from harness import PASSWORD, ROOT, Story, node, pod_template, same, says, workload

APPS = "apps/v1"
DATABASES = "example.com/v1"
LEASES = "coordination.k8s.io/v1"


def copy_shop(story: Story) -> None:
    shutil.copytree(ROOT / "examples/shop", story.folder, dirs_exist_ok=True)
    story.environment["SCARPIA_INPUT_password"] = PASSWORD


def report_database(story: Story, host: str = "db.internal", ready: str = "True") -> None:
    status = {"host": host, "conditions": [{"type": "Ready", "status": ready}]}
    story.send("PATCH", story.path("databases/database/status", DATABASES), {"status": status})


def uid(found: Json) -> str:
    return str(found["metadata"]["uid"])


def shop(story: Story) -> None:
    """The life of examples/shop."""
    copy_shop(story)
    says(story.run("apply", *story.target(), answer="no\n", status=1), "5 to create", "Nothing was changed")
    same([story.get("secrets/credentials"), story.get("leases/scarpia-shop", LEASES)], [None, None])

    with story.kubelet():
        with story.started("first.log", "apply", *story.target(), "--yes") as first:
            story.await_text("first.log", "settings[0]: waiting for a value")
            report_database(story)
            same((first.wait(), story.read("first.log").splitlines()[-1]), (0, "Done: 5 changes made."))
        same(story.get("configmaps/settings")["data"], {"DATABASE_URL": "postgres://db.internal/shop"})
        same(base64.b64decode(story.get("secrets/credentials")["data"]["password"]).decode(), PASSWORD)
        created = story.get("deployments/shop", APPS)
        same(created["status"]["readyReplicas"], 2)
        story.is_settled()
        address = story.get("services/front")["spec"]["clusterIP"]
        says(story.run("query", "snapshot.json", "--type", "Service", "--select", "self.cluster_ip"), address)
        says(story.run("render", "service.yaml", "--from", "snapshot.json", "--skip-unknown"), "db.internal/shop")

        says(story.finish("--input", "image=shop:2"), '"shop:1.4.0" -> "shop:2"', "1 to update")
        same(uid(story.get("deployments/shop", APPS)), uid(created))

        says(story.run("apply", *story.target(), "--input", "app=store", answer="yes\n"), "-/+ shop[0]", "forces")
        replaced = story.get("deployments/shop", APPS)
        assert uid(replaced) != uid(created)
        same(replaced["spec"]["selector"], {"matchLabels": {"app": "store"}})
        story.finish()

        # What others add is no drift. What they change of ours is.
        story.kubectl("set", "env", "deployment/shop", "ADDED=1")
        story.kubectl("label", "service/front", "team=a")
        story.is_settled()
        story.kubectl("scale", "deployment/shop", "--replicas=1")
        story.kubectl("patch", "service/front", "--patch", json.dumps({"spec": {"selector": {"tier": "x"}}}))
        story.run("observe", *story.target(), "-o", "snapshot.json")
        says(story.run("plan", "--from", "snapshot.json", "--detailed-exitcode", status=3), "replicas: 1 -> 2")
        says(story.finish(), "2 to update")
        mended = story.get("deployments/shop", APPS)
        same(mended["spec"]["replicas"], 2)
        says(json.dumps(mended["spec"]), "ADDED")
        same(story.get("services/front")["spec"]["selector"], {"app": "shop"})

        report_database(story, host="db2.internal")
        story.environment["SCARPIA_INPUT_password"] = PASSWORD + "!"
        says(story.finish(), "(sensitive)", "db2.internal", "2 to update")
        same(base64.b64decode(story.get("secrets/credentials")["data"]["password"]).decode(), PASSWORD + "!")

    everything = story.kubectl("get", "all,configmaps,databases,leases,events", "-o", "json", "--show-managed-fields")
    files = "".join(file.read_text() for file in story.folder.iterdir() if file.is_file())
    for text in (everything, json.dumps(story.get("secrets/credentials")["metadata"]), files, story.printed):
        assert "hunter2" not in text and base64.b64encode(PASSWORD.encode()).decode()[:12] not in text, text

    del story.environment["SCARPIA_INPUT_password"]
    says(story.apply(status=1), "SCARPIA_INPUT_password")
    printed = story.apply("--destroy")
    assert printed.index("deleted Deployment") < printed.index("deleted Database") < printed.index("deleted Secret")
    same(story.kubectl("get", "deployments,services,secrets,databases,leases", "-o", "name"), "")
    says(story.apply("--destroy"), "Done: 0 changes made.")


def pruning(story: Story) -> None:
    kept = node("ConfigMap", data={"a": "1", "b": "2"})
    front = node("Service", spec={"selector": {"a": "b"}, "ports": [{"port": 80}]})
    claim = node(
        "PersistentVolumeClaim", spec={"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    )
    role = node("ClusterRole", after="account", metadata={"name": "pruning"})
    story.write({"kept": kept, "account": node("ServiceAccount"), "a_role": role, "front": front, "claim": claim})
    story.apply("--no-wait")
    before = uid(story.get("configmaps/kept"))
    # A copy has the labels of the service, and is not its own.
    copy = story.get("configmaps/kept")["metadata"]
    story.send("POST", story.path("configmaps"), {"metadata": {"name": "copy", "labels": copy["labels"]}})

    story.write({"renamed": node("ConfigMap", metadata={"name": "kept"}, data={"a": "1"})})
    says(story.apply(status=1), "protected-node", "`claim` is protected")
    assert story.get("services/front")
    story.run("observe", *story.target(), "-o", "snapshot.json")
    says(story.run("plan", "--from", "snapshot.json", "--unprotect", "claim"), "4 to delete")
    printed = story.apply("--unprotect", "claim")
    assert printed.index("deleted ClusterRole") < printed.index("deleted ServiceAccount"), printed
    story.is_settled()
    same(
        [story.get(it) for it in ("serviceaccounts/account", "services/front", "persistentvolumeclaims/claim")],
        [None] * 3,
    )
    same((uid(story.get("configmaps/kept")), story.get("configmaps/kept")["data"]), (before, {"a": "1"}))

    story.write({"renamed": node("ConfigMap", data={"a": "1"}, immutable=True)})
    says(story.finish(), "-/+ renamed[0]")
    same(story.get("configmaps/kept"), None)
    story.write({"renamed": node("ConfigMap", data={"a": "2"}, immutable=True)})
    says(story.finish(), "-/+ renamed[0]")
    story.apply("--destroy")
    assert story.get("configmaps/copy")


def killed(story: Story) -> None:
    """A second run is refused while the first lives, and finishes its work once it is dead."""
    story.write({"web": node("Deployment", spec=workload("web")), "last": node("ConfigMap", after="web")})
    with story.started("first.log", "apply", *story.target(), "--yes"):
        story.await_text("first.log", "waiting until it is ready")
        says(story.apply(status=1), "another run is changing")
    before = uid(story.get("deployments/web", APPS))
    same(story.get("configmaps/last"), None)
    with story.kubelet():
        says(story.finish(), "Another run has the lock", "1 to create")
    assert story.get("configmaps/last")
    same(uid(story.get("deployments/web", APPS)), before)


def own_namespace(story: Story) -> None:
    """A service that brings the namespace that it lives in, and the definition of a kind that it uses."""
    crd = (ROOT / "examples/shop/database-crd.yaml").read_text().replace("example.com", "own.example.com")
    rest = [
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "brought"}},
        {
            "apiVersion": "own.example.com/v1",
            "kind": "Database",
            "metadata": {"name": "db"},
            "spec": {"engine": "mysql", "passwordSecret": "a"},
        },
    ]
    story.run("import", "-", "-o", "service.yaml", answer="\n---\n".join([crd, *map(json.dumps, rest)]))
    story.namespace = "brought"
    story.finish()
    before = uid(story.get("databases/db", "own.example.com/v1"))
    (story.folder / "service.yaml").write_text(story.read("service.yaml").replace("engine: mysql", "engine: postgres"))
    says(story.finish(), "-/+ db[0]")
    assert uid(story.get("databases/db", "own.example.com/v1")) != before
    says(story.apply("--destroy", status=1), "`brought` is protected")
    story.apply("--destroy", "--unprotect", "brought", "--unprotect", "databases_own_example_com")
    assert not story.plane.has("/api/v1/namespaces/brought")


def defaults(story: Story) -> None:
    """What the server drops, fills in or appends is no drift, and what someone else appends is."""
    ports = [{"port": 80, "nodePort": 0, "targetPort": 0}]
    rule = {"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}
    nodes = {
        "pod": node("Pod", spec=pod_template("a", tolerations=[{"key": "a", "operator": "Exists"}])["spec"]),
        "front": node("Service", spec={"type": "NodePort", "clusterIP": "", "ports": ports}),
        "binding": node("RoleBinding", roleRef={"kind": "Role", "name": "role"}),
        "role": node("Role", metadata={"labels": {}, "finalizers": []}, rules=[rule]),
    }
    story.write(nodes)
    story.apply("--no-wait")
    story.is_settled()
    story.kubectl("patch", "role/role", "--type=merge", "--patch", json.dumps({"rules": [rule, rule]}))
    says(story.apply("--no-wait"), "1 to update")
    same(story.get("roles/role", "rbac.authorization.k8s.io/v1")["rules"], [rule])


def large(story: Story) -> None:
    """An object with too many fields to list in an annotation."""
    data = {f"a-rather-long-key-{number}": "a" for number in range(3000)}
    story.write({"big": node("ConfigMap", data=data)})
    story.finish()
    del data["a-rather-long-key-7"]
    story.write({"big": node("ConfigMap", data=data)})
    says(story.finish(), "1 to update")
    same(story.get("configmaps/big")["data"], data)


def rollout(story: Story) -> None:
    """Instances change in batches, and a batch that fails holds back the rest."""

    def write(count: int, image: str) -> None:
        template = pod_template("web", containers=[{"name": "main", "image": image}])
        web = node("Deployment", spec=workload("web", replicas=0 if image != "broken" else 1, template=template))
        story.write({"web": web | {"count": count, "rollout": {"batch": 1, "pause": "100 ms"}}})

    def images() -> list[str]:
        found = story.get("deployments", APPS)["items"]
        return [f"{it['metadata']['name']}={it['spec']['template']['spec']['containers'][0]['image']}" for it in found]

    write(3, "a")
    story.finish()
    write(3, "broken")
    says(story.apply("--timeout", "1s", status=1), "1 step failed, 2 held back")
    same(images(), ["web-0=broken", "web-1=a", "web-2=a"])
    write(2, "b")
    story.apply("--parallel", "1")
    eventually("the third is gone", lambda: images() == ["web-0=b", "web-1=b"])


STORIES = [shop, killed, own_namespace, pruning, defaults, large, rollout]
