"""The exceptions. The native module raises them by these names."""

from collections.abc import Sequence

from ._diagnostics import Diagnostic


class Error(Exception):
    """Scarpia could not do what was asked, as with a file that cannot be read. It is the base of the others."""

    diagnostics: Sequence[Diagnostic] = ()
    """What was found before it stopped."""

    def __str__(self) -> str:
        errors = [str(diagnostic) for diagnostic in self.diagnostics if diagnostic.severity == "error"]
        return "\n".join([super().__str__(), *errors])


class CompileError(Error):
    """A template has errors, or an IR or a snapshot does not verify."""


class PlanError(Error):
    """Both revisions are sound and the plan is refused, as when it would delete a protected node."""


class EvaluationError(Error):
    """An expression has no value, as after a division by zero."""


class UnknownValueError(EvaluationError):
    """An expression reads a secret, or something that only run time has."""


class EngineError(Error):
    """The engine has refused a request, which has changed nothing."""

    code: str = ""
    """Why, such as `unknown-call`."""
