"""`check`, `compile` and `plan`: each runs the command of its name in this process, and returns its result."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._diagnostics import Diagnostic, from_json
from ._errors import Error
from ._options import Options, Path, Service, add_option, add_path, new_call, path_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

Result = TypeVar("Result")

log = logging.getLogger("scarpia")


def check(path: Path, **options: Unpack[Options]) -> list[Diagnostic]:
    """Every error and warning in a TOSCA file, a CSAR, a compiled IR or a folder. It needs no input values."""
    call = new_call(options)
    add_path(call, path)
    call.check()
    return findings(call)


def compile(path: Path, **options: Unpack[Options]) -> dict[str, Any]:
    """The IR of a TOSCA file or a CSAR. It raises `CompileError` if there are errors, and logs any warnings."""
    return load(path, options, _native.Call.compile)


def plan(
    new: Service | None = None,
    *,
    old: Service | None = None,
    destroy: bool = False,
    parallel: int | None = None,
    unprotect: str | Sequence[str] = (),
    input_version: Mapping[str, str] | None = None,
    **options: Unpack[Options],
) -> dict[str, Any]:
    """The steps from `old`, which may be a snapshot, to `new`. Each is a path, or an IR as plain data.

    With no `old` it creates everything, and with no `new` it mends the drift in a snapshot.
    """
    if new is None and old is None:
        raise TypeError("a plan needs `new`, `old` or both")
    call = new_call(options)
    add_option(call, "destroy", destroy)
    add_option(call, "parallel", parallel)
    add_option(call, "unprotect", unprotect)
    add_option(call, "input_version", input_version)
    if old is not None:
        add_option(call, "from", path_of(call, old, "old"))
    if new is not None:
        add_path(call, path_of(call, new, "new"))
    return run(call, _native.Call.plan)


def load(service: Service, options: Options, finish: Callable[[_native.Call], Result]) -> Result:
    call = new_call(options)
    add_path(call, path_of(call, service, "service"))
    return run(call, finish)


def run(call: _native.Call, command: Callable[[_native.Call], Result]) -> Result:
    """Gives the diagnostics to the exception if there is one, and otherwise to the log."""
    try:
        result = command(call)
    except Error as error:
        error.diagnostics = findings(call)
        raise
    for warning in findings(call):
        log.warning("%s", warning)
    return result


def findings(call: _native.Call) -> list[Diagnostic]:
    """Trouble with no place in a file, such as a lock that cannot be written, goes to the log."""
    for warning in call.warnings():
        log.warning("%s", warning)
    return [from_json(fields) for fields in call.diagnostics()]
