"""`Graph`: takes a service, and finds its entities, their links and their present values."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._commands import load
from ._options import Options, Service

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Graph:
    """An index over a service that never changes. On a snapshot, it sees what was observed.

    A link is a relationship or an open requirement. An id or a name that the service lacks is a `KeyError`.
    """

    def __init__(self, service: Service, **options: Unpack[Options]) -> None:
        """`service` is a path, or an IR or a snapshot as plain data. A document is verified first."""
        self._native = load(service, options, _native.Graph)

    def nodes(self) -> list[str]:
        """The ids of all nodes that may exist, in an order in which they can be created."""
        return self._native.nodes()

    def entity(self, id: str) -> dict[str, Any]:
        """A node, a link, a group or a policy, as the IR has it."""
        return self._native.entity(id)

    def exists(self, id: str) -> bool:
        """False if its template's count leaves the entity out, or the snapshot says that it is missing."""
        return self._native.exists(id)

    def outgoing(self, node: str) -> list[str]:
        """The links that start at a node, by the name of the requirement and then by index."""
        return self._native.outgoing(node)

    def incoming(self, node: str) -> list[str]:
        """The relationships that target a node, and the open requirements that have it as a candidate."""
        return self._native.incoming(node)

    def target(self, link: str) -> str | None:
        """The node at which a link ends, or `None` for an open requirement that is not fulfilled."""
        return self._native.target(link)

    def hosts(self, node: str) -> list[str]:
        """The nodes of this service that a node runs directly on."""
        return self._native.hosts(node)

    def follow(self, reference: Mapping[str, Any]) -> list[dict[str, str]]:
        """The places at which a reference of the IR reads: each an `entity`, and any `capability` or `interface`."""
        return self._native.follow(reference)

    def evaluate(self, expression: Mapping[str, Any]) -> Any:
        """The present value of an expression of the IR, or `None` if it is unset. It may raise `EvaluationError`."""
        return self._native.evaluate(expression)

    def value(self, id: str, name: str, *, capability: str | None = None, interface: str | None = None) -> Any:
        """The present value of an attribute, or of the property of that name if there is no such attribute."""
        return self.evaluate(
            {"ref": {"entity": id, "attribute": name, "capability": capability, "interface": interface}}
        )
