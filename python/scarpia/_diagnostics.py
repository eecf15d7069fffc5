"""Takes an object of the `json` message format, and gives it with its keys as attributes."""

from dataclasses import dataclass
from typing import Any, Literal

from . import _native


@dataclass(frozen=True, kw_only=True)
class Place:
    """Lines and columns count from 1, columns in characters, and the end is just past the place."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True, kw_only=True)
class Related(Place):
    """Another place that explains a diagnostic."""

    message: str


@dataclass(frozen=True, kw_only=True)
class Edit(Place):
    """A place, and the text that replaces it."""

    text: str


@dataclass(frozen=True, kw_only=True)
class Fix:
    """Edits to apply together. A fix is `safe` if it keeps the meaning of the file."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool = False


@dataclass(frozen=True, kw_only=True)
class Diagnostic(Place):
    """One error or warning. `str` gives the line of the `short` message format."""

    code: str
    severity: Literal["error", "warning"]
    message: str
    label: str | None
    help: str | None
    notes: tuple[str, ...]
    related: tuple[Related, ...]
    fix: Fix | None

    def __str__(self) -> str:
        return _native.printable(f"{self.file}:{self.line}:{self.column}: {self.severity}[{self.code}]: {self.message}")


def from_json(fields: dict[str, Any]) -> Diagnostic:
    fields["notes"] = tuple(fields["notes"])
    fields["related"] = tuple(Related(**related) for related in fields["related"])
    if fix := fields["fix"]:
        fix["edits"] = tuple(Edit(**edit) for edit in fix["edits"])
        fields["fix"] = Fix(**fix)
    return Diagnostic(**fields)
