"""Scarpia, a TOSCA toolchain: check, compile and plan a service, find your way through it, and run its handlers.

Documents are plain data, in the shape of the command's JSON. All names that are not listed here may change.
"""

from . import _native
from ._commands import check, compile, plan
from ._diagnostics import Diagnostic, Edit, Fix, Related
from ._engine import Engine
from ._errors import CompileError, EngineError, Error, EvaluationError, PlanError, UnknownValueError
from ._graph import Graph
from ._options import Options

__version__: str = _native.VERSION

__all__ = [
    "CompileError",
    "Diagnostic",
    "Edit",
    "Engine",
    "EngineError",
    "Error",
    "EvaluationError",
    "Fix",
    "Graph",
    "Options",
    "PlanError",
    "Related",
    "UnknownValueError",
    "check",
    "compile",
    "plan",
]
