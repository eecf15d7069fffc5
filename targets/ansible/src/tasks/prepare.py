"""Finds the files and the machines of a plan before anything runs, or names all that is lacking."""

import base64
import hashlib
import json
import shlex
import sys
import tarfile
import zipfile
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def main(text: str) -> None:
    request = json.loads(text)
    plan = json.loads(request["plan"])
    package = Path(request["package"])
    if package.is_file():
        # The files stay, since a later run needs them to delete what this one creates.
        folder = Path(f"{request['snapshot']}.packages", sha256(package)[:16])
        unpack(package, folder)
        package = folder
    lacks: list[str] = []
    files = [find_file(file, package, lacks) for file in plan["files"]]
    machines = [find_machine(chain, request, lacks) for chain in plan["machines"]]
    for it in plan["inputs"]:
        if it["needed"] and it["name"] not in request["given"]:
            lacks.append(f"The input {it['name']} has no value. Set {it['variable']}, or give it in scarpia_inputs.")
    if lacks:
        sys.exit("\n".join(dict.fromkeys(lacks)))
    print(json.dumps({"package": str(package), "files": files, "machines": machines}))


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def unpack(archive: Path, folder: Path) -> None:
    """Some Windows tools write a backslash for a slash, which the compiler accepts."""
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                entry.filename = entry.filename.replace("\\", "/")
                zipped.extract(entry, folder)
    else:
        with tarfile.open(archive) as tarred:
            members = [it.replace(name=it.name.replace("\\", "/"), deep=False) for it in tarred]
            tarred.extractall(folder, members, filter="data")


def find_file(file: Json, package: Path, lacks: list[str]) -> Json:
    """Its path, and for a script's file the words that give run.sh its name and content."""
    places = [Path(folder or package, name) for folder, name in file["places"]]
    path = next((it for it in places if it.is_file() or (it.is_dir() and not file["read"])), None)
    if path is None:
        if file["needed"]:
            lacks.append(f"{file['name']} is not in {package}. Set scarpia_package to the folder of the template.")
        return {"path": None, "words": ""}
    if file["digest"] and path.is_file() and f"sha256:{sha256(path)}" != file["digest"]:
        lacks.append(f"{path} has changed since the plan was made. Plan again.")
    content = path.read_bytes() if file["read"] else b""
    if file["is_script"] and content.partition(b"\n")[0].endswith(b"\r"):
        lacks.append(f"{path} has CRLF line endings, which bash takes for a part of each line. Save it with LF.")
    words = shlex.join([file["copy_as"], base64.b64encode(content).decode()])
    return {"path": str(path), "words": words, "depth": file["copy_as"].count("/")}


def find_machine(chain: list[Any], request: Json, lacks: list[str]) -> Json:
    """`chain` is a node and those under it. The machine that runs Ansible is no target if it only stands in."""
    chosen, inventory, groups = request["hosts"], request["inventory"], request["groups"]
    for node, template, index in chain:
        name = chosen.get(node, chosen.get(template, template))
        if name in inventory or name == "localhost":
            return {"name": name, "is_target": True}
        if groups.get(name) and name not in ("all", "ungrouped"):
            return {"name": groups[name][(index or 0) % len(groups[name])], "is_target": True}
        if node in chosen or template in chosen:
            break
    else:
        if chain and len(inventory) <= 1:
            return {"name": inventory[0] if inventory else "localhost", "is_target": True}
        if len(chain) < 2:
            return {"name": "localhost", "is_target": False}
    lacks.append(
        f"No host for {chain[0][1]}. Name a host or group of the inventory after {chain[-1][1]}, "
        "or choose one in scarpia_hosts."
    )
    return {}
