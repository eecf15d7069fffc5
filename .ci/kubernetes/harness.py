"""What the stories share: a folder and a namespace for each, and stand-ins for a kubelet and a network."""

import json
import os
import socket
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from control_plane import PATIENCE_SECONDS, ControlPlane, Json, eventually

ROOT = Path(__file__).resolve().parents[2]
MERGE = "application/merge-patch+json"
# What YAML, JSON or a shell would make something of.
PASSWORD = 'hunter2 "it\'s" $(x) # é'


def same(found: object, expected: object) -> None:
    assert found == expected, f"got\n{found}\nin place of\n{expected}"


def says(text: str, *parts: str) -> None:
    for part in parts:
        assert part in text, f"`{part}` is not in:\n{text}"


def node(kind: str, after: str | None = None, **properties: Json) -> Json:
    requirements = [{"dependency": after}] if after else []
    return {"type": f"k8s:{kind}", "properties": properties, "requirements": requirements}


def pod_template(app: str, **spec: Json) -> Json:
    return {"metadata": {"labels": {"app": app}}, "spec": {"containers": [{"name": "main", "image": "a:1"}], **spec}}


def workload(app: str, **spec: Json) -> Json:
    return {"selector": {"matchLabels": {"app": app}}, "template": pod_template(app), **spec}


@dataclass
class Story:
    binary: str
    plane: ControlPlane
    namespace: str
    folder: Path
    environment: dict[str, str] = field(default_factory=dict)
    # All that Scarpia has printed.
    printed: str = ""

    def run(self, *arguments: object, status: int = 0, answer: str = "") -> str:
        """Runs Scarpia, and gives both of its streams."""
        done = subprocess.run(
            [self.binary, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | self.environment,
            input=answer,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=2 * PATIENCE_SECONDS,
            check=False,
        )
        self.printed += done.stdout
        assert done.returncode == status, f"{arguments} ended with {done.returncode}, not {status}:\n{done.stdout}"
        return done.stdout

    @contextmanager
    def started(self, log: str, *arguments: object) -> Iterator["subprocess.Popen[bytes]"]:
        """Runs Scarpia meanwhile, and kills it at the end."""
        command = [self.binary, *map(str, arguments)]
        environment = os.environ | self.environment
        with (
            (self.folder / log).open("w") as out,
            subprocess.Popen(command, cwd=self.folder, env=environment, stdout=out, stderr=out) as process,
        ):
            try:
                yield process
            finally:
                process.kill()

    def read(self, name: str) -> str:
        path = self.folder / name
        return path.read_text() if path.exists() else ""

    def await_text(self, name: str, part: str) -> None:
        try:
            eventually(f"{name} has `{part}`", lambda: part in self.read(name))
        except AssertionError as error:
            raise AssertionError(f"{error}:\n{self.read(name)[-3000:]}") from None

    def write(self, nodes: dict[str, Json], **sections: Json) -> None:
        """Writes service.yaml. Its first node is on line 4, and each has one line."""
        imports = [{"profile": "scarpia.kubernetes:1.34", "namespace": "k8s"}, *sections.pop("imports", [])]
        lines = [
            "tosca_definitions_version: scarpia_1_1",
            "service_template:",
            "  node_templates:",
            *(f"    {name}: {json.dumps(body)}" for name, body in nodes.items()),
            *(f"  {name}: {json.dumps(body)}" for name, body in sections.items()),
            f"imports: {json.dumps(imports)}",
        ]
        (self.folder / "service.yaml").write_text("\n".join(lines) + "\n")

    def target(self) -> list[str]:
        return ["service.yaml", "--namespace", self.namespace]

    def apply(self, *arguments: object, status: int = 0) -> str:
        return self.run("apply", *self.target(), "--yes", *arguments, status=status)

    def is_settled(self, *arguments: object) -> None:
        """Both `apply` and a plan from a snapshot find nothing to do."""
        says(self.run("apply", *self.target(), "--no-wait", *arguments), "Done: 0 changes made.")
        self.run("observe", *self.target(), "-o", "snapshot.json", *arguments)
        self.run("plan", "service.yaml", "--from", "snapshot.json", "--detailed-exitcode", *arguments)

    def finish(self, *arguments: object) -> str:
        printed = self.apply(*arguments)
        self.is_settled(*arguments)
        return printed

    def kubectl(self, *arguments: object, given: str = "") -> str:
        command = ["kubectl", "--namespace", self.namespace, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, input=given, capture_output=True, text=True, check=False)
        assert done.returncode == 0, f"{command} has failed:\n{done.stderr}"
        return done.stdout

    def path(self, resource: str, api: str = "v1") -> str:
        return f"/{'apis' if '/' in api else 'api'}/{api}/namespaces/{self.namespace}/{resource}"

    def get(self, resource: str, api: str = "v1") -> Json:
        """None if it is not there."""
        status, found = self.plane.request("GET", self.path(resource, api))
        assert status in (200, 404), found
        return found if status == 200 else None

    def send(self, method: str, path: str, body: Json) -> Json:
        status, answer = self.plane.request(method, path, body, MERGE if method == "PATCH" else "application/json")
        assert status < 300, answer
        return answer

    @contextmanager
    def kubelet(self) -> Iterator[None]:
        """Reports each pod of the namespace as running and ready."""
        ready = {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}
        is_over = threading.Event()

        def work() -> None:
            while not is_over.wait(0.2):
                for pod in self.get("pods")["items"]:
                    if pod["status"]["phase"] == "Pending":
                        self.plane.request("PATCH", self.path(f"pods/{pod['metadata']['name']}/status"), ready, MERGE)

        thread = threading.Thread(target=work)
        thread.start()
        try:
            yield
        finally:
            is_over.set()
            thread.join()


class Relay:
    """A port that leads to the API server, and that can be cut."""

    def __init__(self, target: int) -> None:
        self.target = target
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = int(self.listener.getsockname()[1])
        self.is_cut = False
        self.sockets: list[socket.socket] = []
        self.lock = threading.Lock()
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        while True:
            near, _ = self.listener.accept()
            with self.lock:
                if self.is_cut:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self.target))
                self.sockets += [near, far]
            for ends in ((near, far), (far, near)):
                threading.Thread(target=self.copy, args=ends, daemon=True).start()

    @staticmethod
    def copy(source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)

    @contextmanager
    def cut(self) -> Iterator[None]:
        with self.lock:
            self.is_cut = True
            while self.sockets:
                with suppress(OSError):
                    self.sockets.pop().shutdown(socket.SHUT_RDWR)
        yield
        self.is_cut = False
