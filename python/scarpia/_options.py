"""Takes keyword arguments, and spells them as the words of a command, whose own parser then judges them."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypedDict

from . import _native

Path: TypeAlias = str | os.PathLike[str]
Service: TypeAlias = Path | Mapping[str, Any]

# Diagnostics give this as the file of a value in `inputs`.
INPUTS = "<inputs>"


class Options(TypedDict, total=False):
    """The options that every command shares, with `_` for `-`. They add to scarpia.toml, and win over it."""

    inputs: Mapping[str, Any]
    input_files: Path | Sequence[Path]
    defer: str | Sequence[str]
    profile_path: Path | Sequence[Path]
    import_path: Path | Sequence[Path]
    library: Path | Sequence[Path]
    map: Mapping[str, Path]
    offline: bool
    locked: bool
    update_lock: bool
    catalog: Path | Sequence[Path]
    substitute: Mapping[str, Path]
    strict: bool
    allow: str | Sequence[str]
    deny: str | Sequence[str]
    limit: Mapping[str, int]


def new_call(options: Options) -> _native.Call:
    call = _native.Call()
    for name, value in options.items():
        if name not in Options.__annotations__:
            raise TypeError(f"there is no option `{name}`")
        if name != "inputs":
            add_option(call, "inputs" if name == "input_files" else name, value)
    inputs = options.get("inputs")
    if not isinstance(inputs, Mapping | None):
        raise TypeError("`inputs` maps names to values; files are given as `input_files`")
    # It comes last, so that it wins over the files.
    if inputs:
        call.hold_inputs(INPUTS, inputs)
        add_option(call, "inputs", INPUTS)
    return call


def add_option(call: _native.Call, name: str, value: object) -> None:
    flag = "--" + name.replace("_", "-")
    if value is True:
        call.add_word(flag)
    elif isinstance(value, Mapping):
        for key, entry in value.items():
            call.add_word(f"{flag}={word(key)}={word(entry)}")
    elif isinstance(value, Sequence) and not isinstance(value, str | bytes):
        for entry in value:
            call.add_word(f"{flag}={word(entry)}")
    elif value is not None and value is not False:
        call.add_word(f"{flag}={word(value)}")


def add_path(call: _native.Call, path: Path) -> None:
    """It ends the options, so that a path may start with a dash."""
    call.add_word("--")
    call.add_word(os.fsdecode(path))


def path_of(call: _native.Call, service: Service, name: str) -> str:
    """A path stands for itself. A document gets `name` in angle brackets, which diagnostics give as its file."""
    if not isinstance(service, Mapping):
        return os.fsdecode(service)
    call.hold_document(f"<{name}>", service)
    return f"<{name}>"


def word(value: Any) -> str:
    return str(value) if type(value) is int else os.fsdecode(value)
