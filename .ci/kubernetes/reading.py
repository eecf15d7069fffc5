"""Stories of `import`, `render` and `observe`."""

import json
import os
import re
import shutil
import subprocess
import urllib.request

from applying import copy_shop, report_database
from control_plane import Json, eventually
from harness import ROOT, Relay, Story, same

MANIFESTS = ROOT / "targets/kubernetes/fixtures/manifests.yaml"
PROFILE = ROOT / "stdlib/profiles/scarpia_kubernetes_1_34.yaml"
NAME = "self.metadata.name"
VERSION = "self.status.nodeInfo.kubeletVersion"


def profile(story: Story) -> None:
    """The built-in profile is what `import` makes of the server's OpenAPI. UPDATE_EXPECT=1 writes it anew."""
    files = []
    for path in story.send("GET", "/openapi/v3", None)["paths"]:
        if re.fullmatch(r"api/v1|apis/[^/]+/v\d+", path) and "example.com" not in path:
            files.append(story.folder / f"{path.replace('/', '_')}.json")
            files[-1].write_text(json.dumps(story.send("GET", f"/openapi/v3/{path}", None)))
    text = story.run("import", *sorted(files), "--profile", "scarpia.kubernetes:1.34")
    if os.environ.get("UPDATE_EXPECT"):
        PROFILE.write_text(text)
    assert text == PROFILE.read_text(), "the profile is out of date; run this story with UPDATE_EXPECT=1"


def round_trip(story: Story) -> None:
    """The server makes the same objects of the manifests, and of what comes back from `import` and `render`."""

    def stored(*source: object) -> dict[str, Json]:
        answer = story.kubectl("apply", "--server-side", "--dry-run=server", "-o", "json", *source)
        objects = {f"{it['kind']}/{it['metadata']['name']}": it for it in json.loads(answer)["items"]}
        for it in objects.values():
            annotations = it["metadata"].get("annotations", {})
            annotations.pop("argocd.argoproj.io/sync-wave", None)
            it["metadata"] = {key: it["metadata"].get(key) for key in ("namespace", "labels")} | annotations
            it.pop("status", None)
        return objects

    story.run("import", MANIFESTS, "-o", "service.yaml")
    story.run("check", "service.yaml", "--deny", "warnings")
    (story.folder / "stream.yaml").write_text(story.run("render", "service.yaml"))
    story.run("render", "service.yaml", "-o", "folder")
    built = subprocess.run(["kustomize", "build", "folder"], cwd=story.folder, check=True, capture_output=True)
    (story.folder / "built.yaml").write_bytes(built.stdout)

    # Scarpia applies them too, and sees no drift in any.
    story.finish()
    story.apply("--destroy", "--unprotect", "imported", "--unprotect", "widgets_example_com")
    story.namespace = "imported"
    subprocess.run(
        ["kubectl", "apply", "--server-side", "-f", "stream.yaml"], cwd=story.folder, check=False, capture_output=True
    )
    eventually("widgets are served", lambda: story.plane.has("/apis/example.com/v1alpha1/widgets"))
    story.kubectl("apply", "--server-side", "-f", "stream.yaml")
    # With the objects gone, each dry run starts from nothing.
    story.kubectl(
        "delete", "deployments,statefulsets,cronjobs,services,configmaps,hpa,netpol,roles,rolebindings,widgets", "--all"
    )
    expected = stored("-f", MANIFESTS)
    same(len(expected), 13)
    for source in (["-f", "stream.yaml"], ["-f", "built.yaml"], ["-k", "folder"]):
        found = stored(*source)
        same(sorted(found), sorted(expected))
        for name in expected:
            same(found[name], expected[name])


def ask(story: Story, query: str) -> Json:
    address = re.search(r"http://\S+/", story.read("serve.log"))
    assert address
    with urllib.request.urlopen(f"{address[0]}v1/nodes?{query}") as answer:
        return json.load(answer)["items"]


def watch(story: Story) -> None:
    """A status reaches a handler and `serve`, also across a dropped connection and an expired resource version."""
    copy_shop(story)
    story.apply("--timeout", "1s", status=1)
    report_database(story)
    relay = Relay(story.plane.port)
    through_relay = ["--kubeconfig", story.plane.kubeconfig(port=relay.port)]

    def await_outages(count: int) -> None:
        expected = [{"id": "database[0]", "self.outages": count}]
        eventually(f"serve shows {expected}", lambda: ask(story, "type=Database&select=self.outages") == expected)

    with story.started(
        "watch.log", "observe", *story.target(), "--watch", "-o", "live.json", *through_relay
    ) as watching:
        story.await_text("live.json", "db.internal")
        with story.started("serve.log", "serve", "live.json", "--listen", "0"):
            story.await_text("serve.log", "Listening")
            await_outages(0)
            report_database(story, ready="False")
            story.await_text("watch.log", "count_outage")
            await_outages(1)

            # Each change that it has missed still arrives.
            with relay.cut():
                story.await_text("watch.log", "is interrupted")
                for ready in ("True", "False", "True", "False", "True"):
                    report_database(story, ready=ready)
            await_outages(3)

            with relay.cut():
                report_database(story, ready="False")
                newest = story.send("POST", story.path("configmaps"), {"metadata": {"name": "later"}})
                compact = ["etcdctl", "--endpoints", story.plane.etcd, "compact", newest["metadata"]["resourceVersion"]]
                subprocess.run(compact, check=True, capture_output=True)
            story.await_text("watch.log", "each Database is listed again")
            await_outages(4)

            story.kubectl("delete", "database/database")
            eventually(
                "it is missing", lambda: json.loads(story.read("live.json"))["state"]["database[0]"].get("missing")
            )
        same(watching.poll(), None)
    assert "hunter2" not in story.read("watch.log") + story.read("live.json")


def inventory(story: Story) -> None:
    shutil.copytree(ROOT / "examples/inventory", story.folder, dirs_exist_ok=True)
    role = {"node-role.kubernetes.io/control-plane": ""}
    for name, labels, version in (("cp-a", role, "v1.34.3"), ("worker", {}, "v1.30.0"), ("cp-b", role, "v1.33.1")):
        status = {"nodeInfo": {"kubeletVersion": version}}
        story.send("POST", "/api/v1/nodes", {"metadata": {"name": name, "labels": labels}, "status": status})
    story.run("observe", "service.yaml", "-o", "cluster.json")
    expected = [
        {"id": "control_plane[0]", NAME: "cp-a", VERSION: "v1.34.3"},
        {"id": "control_plane[1]", NAME: "cp-b", VERSION: "v1.33.1"},
    ]
    options = ["--where", "not self.missing", "--select", NAME, "--select", VERSION, "--format", "json"]
    same(json.loads(story.run("query", "cluster.json", *options)), expected)
    with story.started("serve.log", "serve", "cluster.json", "--listen", "0"):
        story.await_text("serve.log", "Listening")
        same(ask(story, f"where=not+self.missing&select={NAME}&select={VERSION}"), expected)


STORIES = [watch, round_trip, profile, inventory]
