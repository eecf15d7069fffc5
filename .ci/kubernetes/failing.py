"""Stories of bad input and bad luck: one message that names the node and its line, and nothing lost."""

import base64
import json
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from applying import APPS, uid
from control_plane import eventually
from harness import PASSWORD, ROOT, Story, node, same, says, workload


@contextmanager
def asking(story: Story, *arguments: str) -> Iterator["subprocess.Popen[str]"]:
    """A run that has shown its plan, and waits for the answer."""
    command = [story.binary, "apply", *story.target(), *arguments]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=story.folder, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as run:
        assert run.stderr
        says(run.stderr.readline(), "Apply this")
        yield run


def overtaken(story: Story) -> None:
    """Of two runs that have planned from the same state, only one goes ahead."""
    for value in ("first", "second"):
        story.write({"settings": node("ConfigMap", data={"a": "slow"})})
        with asking(story) as slow:
            story.write({"settings": node("ConfigMap", data={"a": value})})
            story.apply()
            says(slow.communicate("yes\n")[1], "another run is changing")
        same((slow.returncode, story.get("configmaps/settings")["data"]), (1, {"a": value}))


def strangers(story: Story) -> None:
    stranger = story.send("POST", story.path("configmaps"), {"metadata": {"name": "taken"}, "data": {"a": "theirs"}})
    taken = node("ConfigMap", data={"a": "ours"})
    story.write({"taken": taken, "needy": node("ConfigMap", after="taken"), "free": node("ConfigMap")})
    says(story.apply(status=1), "`taken[0]` cannot be created", "service.yaml:4:5", "1 step failed, 1 held back")
    same(story.get("configmaps/needy"), None)
    before = uid(story.get("configmaps/free"))

    # An object is not deleted for a name that is taken, and another instance of the service is a stranger too.
    story.write({"free": node("ConfigMap", metadata={"name": "taken"})})
    story.apply(status=1)
    story.write({"free": node("ConfigMap", data={"a": "other"})})
    story.apply("--name", "other", status=1)
    story.apply("--name", "other", "--destroy")
    same((uid(story.get("configmaps/free")), story.get("configmaps/free").get("data")), (before, None))

    # One that comes between the plan and the step.
    story.write({"late": node("ConfigMap", data={"b": "ours"})})
    with asking(story, "--force-conflicts") as run:
        late = story.send("POST", story.path("configmaps"), {"metadata": {"name": "late"}})
        says(run.communicate("yes\n")[1], "`late[0]` cannot be created")
    same(run.returncode, 1)
    story.apply("--destroy")
    same([story.get("configmaps/taken"), story.get("configmaps/late")], [stranger, late])


def no_access(story: Story) -> None:
    story.write({"settings": node("ConfigMap"), "account": node("ServiceAccount")})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = story.plane.kubeconfig(port=closed.getsockname()[1])
        says(story.apply("--kubeconfig", nowhere, status=2), "cannot reach the cluster at 127.0.0.1")
    says(story.apply("--context", "other", status=2), "there is no cluster to talk to", "other")

    guest = ["--kubeconfig", story.plane.kubeconfig("guest")]
    story.kubectl("create", "role", "some", "--verb=*", "--resource=leases,configmaps")
    story.kubectl("create", "rolebinding", "some", "--role=some", "--user=guest")
    says(story.apply(*guest, status=1), "`account[0]` cannot be read", "forbidden", "service.yaml:5:5")
    same(story.get("configmaps/settings"), None)
    story.kubectl("create", "role", "more", "--verb=get,list", "--resource=serviceaccounts")
    story.kubectl("create", "rolebinding", "more", "--role=more", "--user=guest")
    says(story.apply(*guest, status=1), "`account[0]` cannot be created", "forbidden", "service.yaml:5:5")
    assert story.get("configmaps/settings")


def missing_kind(story: Story) -> None:
    crd = (ROOT / "examples/shop/database-crd.yaml").read_text().replace("example.com", "absent.example.com")
    story.run("import", "-", "-o", "types.yaml", answer=crd)
    database = {"type": "Database", "properties": {"spec": {"engine": "mysql", "passwordSecret": "a"}}}
    absent = node("Secret") | {"directives": ["select"]}
    story.write({"db": database, "free": node("ConfigMap"), "absent": absent}, imports=["types.yaml"])
    printed = story.apply(status=1)
    says(printed, "`db[0]` cannot be created: the cluster has no kind Database", "service.yaml:4:5")
    says(printed, "`absent[0]` is selected, but no Secret", "2 steps failed")
    assert story.get("configmaps/free")


def conflict(story: Story) -> None:
    story.write({"settings": node("ConfigMap", data={"a": "ours"})})
    story.apply()
    story.send("PATCH", story.path("configmaps/settings?fieldManager=operator"), {"data": {"a": "theirs"}})
    says(story.apply(status=1), "`settings[0]` sets a field that another manager owns", "operator", "service.yaml:4:5")
    same(story.get("configmaps/settings")["data"], {"a": "theirs"})
    story.apply("--force-conflicts")
    same(story.get("configmaps/settings")["data"], {"a": "ours"})


def refusals(story: Story) -> None:
    """No error leads to a deletion."""
    story.write({"web": node("Deployment", spec=workload("web", replicas=0))})
    story.apply()
    before = uid(story.get("deployments/web", APPS))
    story.write({"web": node("Deployment", spec=workload("web", replicas=-1))})
    says(story.apply(status=1), "`web[0]` cannot be updated", "spec.replicas", "service.yaml:4:5")
    story.write({"web": node("Deployment", spec=workload("web", selector={"matchLabels": {"app": "other"}}))})
    says(story.apply(status=1), "-/+ web[0]", "is kept, since its replacement cannot be created")
    same(uid(story.get("deployments/web", APPS)), before)

    story.write({"web": node("Deployment", spec=workload("web", replicas=1))})
    says(story.apply("--timeout", "3s", status=1), "`web[0]` has timed out", "Available=False", "service.yaml:4:5")
    story.apply("--timeout", "1s", status=1)


def secrets(story: Story) -> None:
    """Not even the server can make a secret show."""
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["secrets"]}
    check = {"expression": "!('echo' in object.data)", "messageExpression": "'it is ' + object.data.echo"}
    here = {"matchLabels": {"kubernetes.io/metadata.name": story.namespace}}
    policies = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolic"
    policy = {"matchConstraints": {"resourceRules": [rule], "namespaceSelector": here}, "validations": [check]}
    story.send("POST", f"{policies}ies", {"metadata": {"name": "echo"}, "spec": policy})
    binding = {"policyName": "echo", "validationActions": ["Deny"]}
    story.send("POST", f"{policies}ybindings", {"metadata": {"name": "echo"}, "spec": binding})
    probe = {"metadata": {"name": "probe"}, "stringData": {"echo": "a"}}
    eventually(
        "the policy holds", lambda: story.plane.request("POST", story.path("secrets?dryRun=All"), probe)[0] == 422
    )

    story.environment["SCARPIA_INPUT_key"] = PASSWORD
    inputs = {"key": {"type": "string", "sensitive": True}}
    story.write({"login": node("Secret", stringData={"echo": "$(inputs.key)"})}, inputs=inputs)
    says(story.apply(status=1), "it is (sensitive)")
    story.write({"open": node("ConfigMap", data={"a": "$(inputs.key)"})}, inputs=inputs)
    says(story.apply(status=1), "`open[0]` has a secret in `data`")

    theirs = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "theirs"}, "stringData": {"a": PASSWORD}}
    story.kubectl("apply", "-f", "-", given=json.dumps(theirs))
    story.write({"theirs": node("Secret") | {"directives": ["select"]}})
    says(story.run("observe", *story.target()), uid(story.get("secrets/theirs")))
    says(story.run("import", "-", answer=story.kubectl("get", "secret/theirs", "-o", "yaml")), "SCARPIA_INPUT_theirs_a")
    assert "hunter2" not in story.printed and base64.b64encode(PASSWORD.encode()).decode()[:12] not in story.printed


STORIES = [overtaken, strangers, no_access, missing_kind, conflict, refusals, secrets]
