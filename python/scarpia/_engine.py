"""`Engine`: takes the requests of `scarpia engine` as plain data, and gives its answers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._commands import load
from ._errors import EngineError
from ._options import Options, Service

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Engine:
    """Runs the handlers, timers and plans of a service. It calls no operation and reads no clock: you do."""

    def __init__(self, service: Service, **options: Unpack[Options]) -> None:
        """`service` is a path, or an IR or a snapshot as plain data. It waits for `start`, `deploy` or `restore`."""
        self._native = load(service, options, _native.Engine)

    def handle(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Takes one request, and gives its answer. One that is refused raises `EngineError`, and changes nothing."""
        if not isinstance(request, Mapping):
            raise TypeError("a request is a map with a `kind`")
        fields = dict(request)
        ir = fields.pop("ir") if fields.get("ir") is not None else None
        answer = self._native.handle(fields, ir)
        if "error" in answer:
            error = EngineError(answer["error"]["message"])
            error.code = answer["error"]["code"]
            raise error
        return answer
