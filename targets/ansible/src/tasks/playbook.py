"""Runs a playbook that implements an operation, and prints what it gave with set_stats as a JSON map.

What Ansible says goes to standard error. To the playbook, `all` is its machine, and `localhost` the one that runs it.
"""

import filecmp
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml

Json = dict[str, Any]

GRACE_SECONDS = 5
# These would be wrong for a play on localhost, so they are set for the machine alone.
OF_THE_MACHINE = ("ansible_python_interpreter", "ansible_become", "ansible_become_user")
# Ansible looks for a file in these folders before it looks beside the playbook.
SEARCHED_FIRST = ("files", "templates", "vars", "roles/*/files", "roles/*/templates")


def main(text: str) -> None:
    request = json.loads(text)
    with tempfile.TemporaryDirectory(prefix="scarpia-") as name:
        work = Path(name)
        playbook = stage(request["files"], request["names"], work / "package")
        refuse_rivals(playbook.parent, request["names"][1:])
        run([*command(request, work), str(playbook)], environment(request, work), request["timeout"], work / "log")
        if not (work / "result.json").exists():
            sys.exit("the playbook's set_stats cannot be read as JSON")
        result = json.loads((work / "result.json").read_text())
    if result["unmatched"]:
        sys.exit(f"the play for '{result['unmatched'][0]}' matches no host: use 'hosts: all'")
    outputs: Json = {}
    for stats in result["stats"].values():
        for key, value in stats.items():
            if outputs.setdefault(key, value) != value:
                sys.exit(f"set_stats gave {key} more than one value")
    print(json.dumps(outputs))


def stage(files: list[Json], names: list[str], root: Path) -> Path:
    """The playbook to run. With files to put beside it, that is a copy, among links to all that was around it."""
    playbook = Path(files[0]["path"])
    copies = {name: Path(file["path"]) for file, name in zip(files, names, strict=True) if file["path"]}
    if all(source == playbook.parent / name for name, source in copies.items()):
        return playbook
    originals = playbook.parents[: files[0]["depth"] + 1]
    home = root / playbook.parent.relative_to(originals[-1])
    home.mkdir(parents=True)
    for name, source in copies.items():
        if source.is_dir():
            shutil.copytree(source, home / name)
        else:
            shutil.copy(source, home / name)
    for original, mirror in zip(originals, [home, *home.parents], strict=False):
        for entry in original.iterdir():
            if not (mirror / entry.name).exists():
                (mirror / entry.name).symlink_to(entry.absolute())
    return home / names[0]


def refuse_rivals(home: Path, names: list[str]) -> None:
    """Ends the step if Ansible could take another file for one that the template declares."""
    folders = [folder for pattern in SEARCHED_FIRST for folder in sorted(home.glob(pattern))]
    for name in names:
        declared = home / name
        for rival in (folder / name for folder in folders):
            if declared.exists() and rival.exists() and not is_alike(declared, rival):
                sys.exit(f"the playbook's {rival.relative_to(home)} would hide the declared {name}: rename one of them")


def is_alike(one: Path, other: Path) -> bool:
    if not (one.is_dir() and other.is_dir()):
        return filecmp.cmp(one, other, shallow=False)
    names = set(os.listdir(one))
    return names == set(os.listdir(other)) and all(is_alike(one / name, other / name) for name in names)


def command(request: Json, work: Path) -> list[str]:
    machine = request["machine"]["name"]
    # A connection setting that a step's own host has too is one for all hosts, and may be from `-e`.
    shared = {name: value for name, value, own in request["settings"] if value is not None and value == own}
    # With null, only a play's own `become` counts.
    variables: Json = {"localhost": {"ansible_become": None}}
    if machine == "localhost":
        shared = {}
        variables["localhost"] = {} if request["machine"]["is_target"] else variables["localhost"]
        variables["localhost"] |= {"ansible_connection": "local", "ansible_python_interpreter": sys.executable}
    else:
        variables[machine] = {name: shared.pop(name) for name in OF_THE_MACHINE if name in shared}
    (work / "host_vars").mkdir()
    for host, values in variables.items():
        (work / "host_vars" / f"{host}.json").write_text(json.dumps(values))
    (work / "machine.scarpia").write_text(machine)
    # The others are left out by name, so that a host that the playbook adds is not.
    others = [f"!{host}" for host in request["inventory"] if host not in (machine, "localhost", "127.0.0.1", "::1")]
    (work / "limit").write_text("\n".join(["all", "localhost", *others]))
    (work / "inputs.yml").write_text("--- !unsafe\n" + yaml.safe_dump(shared | request["inputs"]))
    words = [sys.executable, "-P", "-m", "ansible", "playbook", "--connection", request["connection"]]
    for source in [*request["sources"], work / "machine.scarpia"]:
        words += ["--inventory", str(source)]
    return [*words, "--limit", f"@{work / 'limit'}", "--extra-vars", f"@{work / 'inputs.yml'}"]


def environment(request: Json, work: Path) -> dict[str, str]:
    plugins = work / "plugins"
    plugins.mkdir()
    (plugins / "scarpia.py").write_text(request["plugins"])
    configured = request["configured"]
    return {
        **os.environ,
        **({"ANSIBLE_CONFIG": configured["file"]} if configured["file"] else {}),
        "ANSIBLE_CALLBACK_PLUGINS": os.pathsep.join([*configured["callback_path"], str(plugins)]),
        "ANSIBLE_INVENTORY_PLUGINS": os.pathsep.join([*configured["inventory_path"], str(plugins)]),
        "ANSIBLE_INVENTORY_ENABLED": ",".join(["scarpia", *configured["inventory_plugins"]]),
        "ANSIBLE_NOCOLOR": "1",
        "ANSIBLE_FORCE_COLOR": "0",
        "ANSIBLE_NOCOWS": "1",
        "SCARPIA_RESULT": str(work / "result.json"),
    }


def run(words: list[str], variables: dict[str, str], timeout: int, log: Path) -> None:
    """The log is a file, since a server that the playbook starts would hold a pipe open."""
    with log.open("wb") as file:
        process = subprocess.Popen(words, env=variables, stdin=subprocess.DEVNULL, stdout=file, stderr=file)
    try:
        status = process.wait(timeout or None)
    except subprocess.TimeoutExpired:
        process.terminate()
        try:
            process.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
        print(log.read_text(errors="replace"), f"[ERROR]: timed out after {timeout} s", sep="\n", file=sys.stderr)
        sys.exit(124)
    if status != 0:
        print(log.read_text(errors="replace"), file=sys.stderr)
        sys.exit(status)
    # What goes wrong from here on is not one of the errors that the playbook has ignored.
    print(log.read_text(errors="replace").replace("[ERROR]: ", "[IGNORED]: "), file=sys.stderr)
