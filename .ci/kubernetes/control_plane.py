"""A Kubernetes control plane on loopback, with no kubelet. As a program, it runs a command beside one."""

import http.client
import json
import os
import secrets
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = Any
PATIENCE_SECONDS = 90


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def eventually(what: str, holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        assert time.monotonic() < deadline, f"it never came true that {what}"
        time.sleep(0.1)


@dataclass
class ControlPlane:
    folder: Path
    port: int
    etcd: str
    # By user. `admin` may do anything, and `guest` only what a story allows.
    tokens: dict[str, str]

    def kubeconfig(self, user: str = "admin", port: int | None = None) -> Path:
        cluster = {
            "server": f"https://127.0.0.1:{port or self.port}",
            "certificate-authority": str(self.folder / "certs/apiserver.crt"),
        }
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "local", "cluster": cluster}],
            "users": [{"name": user, "user": {"token": self.tokens[user]}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": user}}],
            "current-context": "local",
        }
        path = self.folder / f"kubeconfig-{user}-{port or self.port}"
        if not path.exists():
            path.write_text(json.dumps(config))
        return path

    def request(self, method: str, path: str, body: Json = None, media: str = "application/json") -> tuple[int, Json]:
        context = ssl.create_default_context(cafile=self.folder / "certs/apiserver.crt")
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=context, timeout=PATIENCE_SECONDS)
        headers = {"Authorization": f"Bearer {self.tokens['admin']}", "Content-Type": media}
        try:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            answer = connection.getresponse()
            text = answer.read().decode()
            return answer.status, json.loads(text) if text.startswith("{") else text
        finally:
            connection.close()

    def has(self, path: str) -> bool:
        try:
            return self.request("GET", path)[0] == 200
        except OSError:
            return False


@contextmanager
def control_plane() -> Iterator[ControlPlane]:
    """While it runs, KUBECONFIG names it, and no proxy or other cluster is in the environment."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        tokens = {user: secrets.token_hex(16) for user in ("admin", "guest")}
        plane = ControlPlane(folder, free_port(), f"http://127.0.0.1:{free_port()}", tokens)
        for name in list(os.environ):
            if name.lower().endswith("_proxy") or name.startswith(("KUBERNETES_", "SCARPIA_INPUT_")):
                del os.environ[name]
        os.environ.update(KUBECONFIG=str(plane.kubeconfig()), KUBECACHEDIR=str(folder / "cache"))

        def start(program: str, options: dict[str, object]) -> None:
            log = stack.enter_context((folder / f"{program}.log").open("w"))
            arguments = [f"--{name}={value}" for name, value in options.items()]
            process = stack.enter_context(subprocess.Popen([program, *arguments], stdout=log, stderr=log))
            stack.callback(process.kill)

        key = folder / "accounts.key"
        subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
        (folder / "tokens.csv").write_text(f"{tokens['admin']},admin,1,system:masters\n{tokens['guest']},guest,2\n")
        peer = f"http://127.0.0.1:{free_port()}"
        etcd: dict[str, object] = {
            "data-dir": folder / "etcd",
            "listen-client-urls": plane.etcd,
            "advertise-client-urls": plane.etcd,
            "listen-peer-urls": peer,
            "initial-advertise-peer-urls": peer,
            "initial-cluster": f"default={peer}",
        }
        server: dict[str, object] = {
            "etcd-servers": plane.etcd,
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": plane.port,
            "endpoint-reconciler-type": "none",
            # With no cache, a resource version expires as soon as etcd is compacted.
            "watch-cache": "false",
            "cert-dir": folder / "certs",
            "token-auth-file": folder / "tokens.csv",
            "authorization-mode": "RBAC",
            "service-cluster-ip-range": "10.96.0.0/16",
            "service-account-issuer": f"https://127.0.0.1:{plane.port}",
            "service-account-key-file": key,
            "service-account-signing-key-file": key,
        }
        controllers: dict[str, object] = {
            "kubeconfig": plane.kubeconfig(),
            "bind-address": "127.0.0.1",
            "secure-port": 0,
            "leader-elect": "false",
            "service-account-private-key-file": key,
            "root-ca-file": folder / "certs/apiserver.crt",
            "flex-volume-plugin-dir": folder / "flex",
            "controllers": "*,-node-lifecycle-controller",
        }
        try:
            start("etcd", etcd)
            start("kube-apiserver", server)
            eventually("the API server is ready", lambda: plane.has("/readyz"))
            start("kube-controller-manager", controllers)
            eventually("the controllers run", lambda: plane.has("/api/v1/namespaces/default/serviceaccounts/default"))
        except AssertionError:
            for log in folder.glob("*.log"):
                print(log.name, *log.read_text().splitlines()[-5:], sep="\n", file=sys.stderr)
            raise
        yield plane


if __name__ == "__main__":
    with control_plane():
        status = subprocess.run(sys.argv[1:], check=False).returncode
    sys.exit(status)
